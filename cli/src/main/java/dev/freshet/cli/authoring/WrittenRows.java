package dev.freshet.cli.authoring;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the rows that a test writes as {@code {column: value}}. A column that a row leaves out is NULL. */
final class WrittenRows {
    private final TextParser parser;

    WrittenRows(ZoneId zone) {
        this.parser = new TextParser(zone);
    }

    Changes change(SourceSpec source, Setting row) {
        List<String> known = new ArrayList<>(source.schema().names());
        known.addAll(List.of(NamingRules.OP, NamingRules.SOURCE_TIME));
        requireKnown(row, known, source.name());
        Op op = value(row, NamingRules.OP).map(word -> word.choice(Op.class)).orElse(Op.INSERT);
        if (op != Op.INSERT && !source.isKeyed()) {
            throw row.get(NamingRules.OP).error(op + " needs a key, and source " + source.name() + " has none");
        }
        ChangesBuilder change =
                new ChangesBuilder(source.name(), row.place().file().toString(), source.schema());
        for (int column = 0; column < source.schema().size(); column++) {
            Field field = source.schema().field(column);
            boolean needed = op == Op.DELETE ? source.key().contains(field.name()) : !field.nullable();
            if (needed && value(row, field.name()).isEmpty()) {
                throw row.error("this row needs a value for " + quote(field.name()));
            }
            append(row, field.name(), change.column(column));
        }
        ColumnBuilder time = new ColumnBuilder(Type.INSTANT, 1);
        append(row, NamingRules.SOURCE_TIME, time);
        change.endRow(
                op,
                time.isNull(0) ? ChangesBuilder.UNKNOWN : time.build().getLong(0),
                row.place().line());
        return change.build();
    }

    /** The rows, with those of the table's columns that any of them names; with all, if none does. */
    RowPack table(TableSpec table, List<Setting> rows) {
        List<String> all = table.schema().names();
        rows.forEach(row -> requireKnown(row, all, table.name()));
        List<String> named = all.stream()
                .filter(name -> rows.stream().anyMatch(row -> row.find(name).isPresent()))
                .toList();
        Schema schema = table.schema().select(named.isEmpty() ? all : named);
        PackBuilder pack = new PackBuilder(
                new Schema(schema.fields().stream().map(Field::orNull).toList()));
        for (Setting row : rows) {
            for (int column = 0; column < schema.size(); column++) {
                append(row, schema.field(column).name(), pack.column(column));
            }
            pack.endRow();
        }
        return pack.build();
    }

    private void append(Setting row, String name, ColumnBuilder column) {
        try {
            value(row, name).ifPresentOrElse(value -> parser.append(value.text(), column), column::appendNull);
        } catch (BadValueException e) {
            throw row.get(name).error(name + ": " + e.reason());
        }
    }

    private static Optional<Setting> value(Setting row, String column) {
        return row.find(column).filter(value -> !value.isNull());
    }

    private static void requireKnown(Setting row, List<String> columns, String owner) {
        for (Setting.Entry entry : row.entries()) {
            if (!columns.contains(entry.name())) {
                throw entry.key()
                        .error("no column " + quote(entry.name()) + " in " + owner + suggestion(entry.name(), columns));
            }
        }
    }
}
