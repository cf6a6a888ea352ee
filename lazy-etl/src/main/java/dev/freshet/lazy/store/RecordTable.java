package dev.freshet.lazy.store;

import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.format.Labels;
import dev.freshet.lazy.plan.DuckNames;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** How the metadata of one format's records is stored: a row of numbers for each, and each combination of texts once. */
final class RecordTable {
    private static final Field LABEL = new Field("label", Type.BIGINT, true);

    final String name;

    /** The file, and then what {@link Format#outline} gives. */
    final Schema rows;

    private final Format format;
    private final String labelsName;
    private final Schema labelRows;

    RecordTable(Format format) {
        this.format = format;
        name = "store." + format.name() + "_records";
        labelsName = "store." + format.name() + "_labels";
        List<Field> numbers = new ArrayList<>(List.of(FormatTables.FILE_ID));
        List<Field> texts = new ArrayList<>(List.of(LABEL));
        for (Field field : format.recordColumns().fields()) {
            (field.type().isText() ? texts : numbers).add(field);
        }
        if (texts.size() > 1) {
            numbers.add(LABEL);
        }
        rows = new Schema(numbers);
        labelRows = new Schema(texts);
    }

    void createIfMissing(StoreDatabase database) throws SQLException {
        database.createIfMissing(name, rows);
        if (hasLabels()) {
            database.createIfMissing(labelsName, labelRows);
        }
    }

    /** The records as users see them. */
    String select() {
        String columns =
                format.recordColumns().names().stream().map(DuckNames::quote).collect(Collectors.joining(", "));
        return "SELECT file_id, " + columns + " FROM " + name
                + (hasLabels() ? " JOIN " + labelsName + " USING (label)" : "");
    }

    /** Adds the {@link #rows} that the parts give, and the labels that they were the first to ask for. */
    void add(Function<Labels, List<VirtualTable.Part>> parts, StoreDatabase database) throws SQLException, IOException {
        createIfMissing(database);
        Dictionary labels = new Dictionary(database);
        database.insert(name, rows, parts.apply(labels));
        labels.save(database);
    }

    private boolean hasLabels() {
        return labelRows.size() > 1;
    }

    /** Labels count from zero and are never removed. */
    private final class Dictionary implements Labels {
        private final Map<List<String>, Long> known = new HashMap<>();
        private final PackBuilder added = new PackBuilder(labelRows);

        Dictionary(StoreDatabase database) throws SQLException {
            if (hasLabels()) {
                for (List<String> texts : database.list("FROM " + labelsName + " ORDER BY label", this::textsOf)) {
                    known.put(texts, (long) known.size());
                }
            }
        }

        @Override
        public synchronized long of(List<String> texts) {
            Long label = known.get(texts);
            if (label == null) {
                label = (long) known.size();
                List<Object> row = new ArrayList<>(texts);
                row.add(0, label);
                added.add(row.toArray());
                known.put(texts, label);
            }
            return label;
        }

        private List<String> textsOf(ResultSet row) throws SQLException {
            List<String> texts = new ArrayList<>();
            for (int column = 2; column <= labelRows.size(); column++) {
                texts.add(row.getString(column));
            }
            return texts;
        }

        void save(StoreDatabase database) throws SQLException, IOException {
            if (added.size() > 0) {
                database.insert(labelsName, added.build());
            }
        }
    }
}
