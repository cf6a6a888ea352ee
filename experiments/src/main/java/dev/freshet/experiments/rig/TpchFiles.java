package dev.freshet.experiments.rig;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Collectors;

/** TPC-H tables as CSV files with a header and {@code |} between fields. They are made once, and kept in the build folder. */
public final class TpchFiles {
    private TpchFiles() {}

    public static Path of(String table, double scale) throws IOException {
        return in(Workspace.checkout("experiments/target/tpch"), table, scale);
    }

    /** As {@link #of}, but kept in the given folder. */
    public static Path in(Path folder, String table, double scale) throws IOException {
        Path file = folder.resolve(scale + "/" + table + ".csv");
        if (!Files.exists(file)) {
            Files.createDirectories(file.getParent());
            Path draft = file.resolveSibling(table + ".draft");
            try (Writer out = Files.newBufferedWriter(draft)) {
                write(TpchTable.getTable(table), scale, out);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }

    private static <E extends TpchEntity> void write(TpchTable<E> table, double scale, Writer out) throws IOException {
        out.write(
                table.getColumns().stream().map(TpchColumn::getColumnName).collect(Collectors.joining("|", "", "\n")));
        for (E row : table.createGenerator(scale, 1, 1)) {
            // The generator ends each line with a delimiter.
            String line = row.toLine();
            out.write(line, 0, line.length() - 1);
            out.write('\n');
        }
    }
}
