package dev.freshet.engine.flow;

import dev.freshet.engine.flow.driver.QueueElement;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;

/** Hands a commit group's tables, and the rejects that travel with them, to its outlet. */
final class OutletTask extends ReadingTask {
    private record Table(String name, Schema schema, int[] columns) {}

    private final FlowOutlet outlet;
    /** These are the first inputs. Any further one is a step that no table reads, and brings only rejects. */
    private final List<Table> tables = new ArrayList<>();

    OutletTask(String group, FlowOutlet outlet, long startPosition) {
        super("group " + group, Order.AS_THEY_COME, startPosition);
        this.outlet = outlet;
    }

    void readTable(Plan.Table table, OperatorTask writer) {
        Schema schema = table.spec().schema();
        tables.add(new Table(
                table.spec().name(), schema, table.from().shape().schema().indexesOf(schema.names())));
        read(writer.output(), writer);
    }

    @Override
    boolean work() {
        if (!outlet.hasRoom()) {
            return false;
        }
        QueueElement delivery = taken();
        if (delivery instanceof QueueElement.Rows delivered && currentInput() < tables.size()) {
            Table table = tables.get(currentInput());
            RowPack rows = delivered.rows();
            outlet.begin(delivery.moment());
            outlet.add(table.name(), rows.withColumns(table.schema(), List.of(rows.columns(table.columns()))));
        } else if (delivery instanceof QueueElement.Rejects rejects && mustPassOnRejects()) {
            rejects.rejects().forEach(outlet::reject);
        } else if (endsPosition()) {
            outlet.complete(delivery.moment());
        }
        return true;
    }

    @Override
    void finish() {
        consume();
    }
}
