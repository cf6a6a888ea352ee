package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.Output;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Stands before a table that marks its open versions with a time such as 9999-12-31, in place of NULL. */
public final class OpenEnd implements Operator, Adopting {
    private final int column;
    private final long end;

    private OpenEnd(int column, long end) {
        this.column = column;
        this.end = end;
    }

    /** {@code holds} says whether a column of the input is the one of another name, which steps have carried on. */
    public static Blueprint blueprint(Input input, BiPredicate<String, String> holds, PlacedText value) {
        Field field = input.shape().visible().stream()
                .filter(name -> holds.test(name, DimensionStep.VALID_TO))
                .map(input.schema()::field)
                .filter(found -> found.type().isTemporal())
                .findFirst()
                .orElseThrow(() -> value.error(input.name() + " has no valid_to of a dimension; leave open_end out"));
        ColumnBuilder end = new ColumnBuilder(field.type(), 1);
        boolean onlyDay = field.type().kind() != Type.Kind.DATE && !value.text().contains(":");
        try {
            new TextParser(ZoneOffset.UTC).append(value.text() + (onlyDay ? " 00:00:00" : ""), end);
        } catch (BadValueException e) {
            throw value.error(e.getMessage() + "; write a time such as 9999-12-31");
        }
        OpenEnd operator =
                new OpenEnd(input.schema().indexOf(field.name()), end.build().getLong(0));
        return Blueprint.over(input)
                .creates(field, List.of(field.name()))
                .defines(field.name(), "open until " + operator.end)
                .passesRows()
                .ignoresHistory(true)
                .runs(context -> operator);
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        out.emit(marked(rows, true));
    }

    @Override
    public List<String> needs() {
        return List.of();
    }

    @Override
    public void adopt(Rows rows, State scratch) {}

    @Override
    public RowPack asInput(RowPack rows) {
        return marked(rows, false);
    }

    private RowPack marked(RowPack rows, boolean withEnd) {
        Column times = rows.column(column);
        ColumnBuilder marked = new ColumnBuilder(times.type(), rows.size());
        for (int row = 0; row < rows.size(); row++) {
            long time = times.isNull(row) ? end : times.getLong(row);
            if (time == end && !withEnd) {
                marked.appendNull();
            } else {
                marked.putLong(time);
            }
        }
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.set(column, marked.build());
        return rows.withColumns(rows.schema(), columns);
    }
}
