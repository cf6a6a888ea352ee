package dev.freshet.cli.load;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.connectors.file.WarehouseRows;
import dev.freshet.engine.change.adoption.FactTable;
import dev.freshet.engine.change.adoption.LoadedRows;
import dev.freshet.engine.state.State;
import dev.freshet.formats.ChangeReader;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.Resources;
import dev.freshet.records.block.Changes;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.ResultSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Looks for a file's rows in its source's fact table. The data folder must be here, since it tells whether that table is whole. */
public record FactTableRows(Deployment deployment, BiConsumer<String, ResultSink> query) implements WarehouseRows {
    @Override
    public boolean lackAllOf(SourceFile file) {
        PlanRecord record = new PlanRecord(deployment.folder().path());
        if (!record.exists()) {
            return false;
        }
        Optional<FactTable> facts = FactTable.of(
                record.plan(deployment.plan()),
                file.sourceName(),
                table -> !record.gaps().beganLate(table.name()));
        // The name goes into a query that any warehouse must understand, so it cannot be quoted.
        if (facts.isEmpty()
                || facts.get().table().name().contains("-")
                || !Stream.concat(facts.get().columns().keySet().stream(), facts.get().unheld().stream())
                        .allMatch(file.settings().source().schema()::has)) {
            return false;
        }
        try (Resources resources = new Resources()) {
            Path work = Files.createTempDirectory("freshet-comparison");
            resources.add(() -> DurableFiles.deleteTree(work));
            State tallies =
                    resources.add(new DiskStateStore(work.resolve("rows"))).open("table");
            LoadedRows loaded = new LoadedRows(
                    facts.get(), file.settings().source(), deployment.pipeline().zone(), tallies);
            read(facts.get(), loaded);
            return matchesNone(file, loaded);
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, "cannot use a temporary folder: " + Messages.reason(e), e);
        }
    }

    private void read(FactTable facts, LoadedRows loaded) {
        query.accept("SELECT * FROM " + facts.table().name(), new ResultSink() {
            @Override
            public void columns(Schema schema) {
                if (!facts.columns().values().stream().allMatch(schema::has)) {
                    throw new FreshetException(
                            Fault.ENVIRONMENT,
                            "table " + facts.table().name() + " has other columns than the pipeline's");
                }
            }

            @Override
            public void rows(RowPack rows) {
                loaded.add(rows);
            }
        });
    }

    private static boolean matchesNone(SourceFile file, LoadedRows loaded) {
        try (ChangeReader reader = ChangeReader.open(file.path(), file.settings())) {
            for (Changes changes = reader.next(); changes != null; changes = reader.next()) {
                if (loaded.missingAmong(changes.rows()).length < changes.rows().size()) {
                    return false;
                }
            }
            return true;
        } catch (LoadedRows.Ambiguous matchedSome) {
            return false;
        }
    }
}
