package dev.freshet.experiments.rig;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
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
    /** The standard pool of words for comments takes seconds to make, which is more than the smallest tables do. */
    private static final double LEAST_STANDARD_SCALE = 0.01;

    private static final int SMALL_POOL_BYTES = 1 << 20;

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

    private static void write(TpchTable<?> table, double scale, Writer out) throws IOException {
        out.write(
                table.getColumns().stream().map(TpchColumn::getColumnName).collect(Collectors.joining("|", "", "\n")));
        for (TpchEntity row : rows(table, scale)) {
            // The generator ends each line with a delimiter.
            String line = row.toLine();
            out.write(line, 0, line.length() - 1);
            out.write('\n');
        }
    }

    private static Iterable<? extends TpchEntity> rows(TpchTable<?> table, double scale) {
        if (scale >= LEAST_STANDARD_SCALE) {
            return table.createGenerator(scale, 1, 1);
        }
        Distributions odds = Distributions.getDefaultDistributions();
        TextPool words = new TextPool(SMALL_POOL_BYTES, odds);
        return switch (table.getTableName()) {
            case "lineitem" -> new LineItemGenerator(scale, 1, 1, odds, words);
            case "orders" -> new OrderGenerator(scale, 1, 1, odds, words);
            case "customer" -> new CustomerGenerator(scale, 1, 1, odds, words);
            case "part" -> new PartGenerator(scale, 1, 1, odds, words);
            case "partsupp" -> new PartSupplierGenerator(scale, 1, 1, words);
            case "supplier" -> new SupplierGenerator(scale, 1, 1, odds, words);
            case "nation" -> new NationGenerator(odds, words);
            default -> new RegionGenerator(odds, words);
        };
    }
}
