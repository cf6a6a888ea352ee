package dev.freshet.cli.load;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.connectors.file.ResendTerms;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.warehouse.ResultSink;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** What becomes of a keyless source's file that has changed since it was loaded. */
public final class ResendOptions {
    @Option(
            names = "--as-new",
            description = "Loads a changed file of a source with no key whole, also the rows that it had before.")
    private boolean asNew;

    public boolean isAsNew() {
        return asNew;
    }

    /** {@code rejects} and {@code query} read the warehouse. They are asked only for a file that has changed. */
    List<SourceFile> applyTo(
            List<SourceFile> files,
            Deployment deployment,
            Consumer<ResultSink> rejects,
            BiConsumer<String, ResultSink> query) {
        ResendTerms terms = new ResendTerms(
                Optional.of(deployment.folder().sentRows()),
                new StoredRejectedLines(deployment, rejects),
                new FactTableRows(deployment, query),
                asNew);
        return files.stream().map(file -> file.resentOn(terms)).toList();
    }
}
