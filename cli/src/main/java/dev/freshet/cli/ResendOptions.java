package dev.freshet.cli;

import dev.freshet.connectors.file.ResendTerms;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.warehouse.ResultSink;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** What becomes of a keyless source's file that has changed since it was loaded. */
final class ResendOptions {
    @Option(
            names = "--as-new",
            description = "Loads a changed file of a source with no key whole, also the rows that it had before.")
    private boolean asNew;

    boolean isAsNew() {
        return asNew;
    }

    /** {@code rejects} gives the warehouse's rejects to a sink. It is asked only for a file that has changed. */
    List<SourceFile> applyTo(List<SourceFile> files, Deployment deployment, Consumer<ResultSink> rejects) {
        ResendTerms terms = new ResendTerms(
                Optional.of(deployment.folder().sentRows()), new StoredRejectedLines(deployment, rejects), asNew);
        return files.stream().map(file -> file.resentOn(terms)).toList();
    }
}
