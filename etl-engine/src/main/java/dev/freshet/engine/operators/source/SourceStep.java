package dev.freshet.engine.operators.source;

import dev.freshet.engine.step.Algorithms;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Shape;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A source as the first step of a plan. */
public final class SourceStep {
    private SourceStep() {}

    /**
     * Its operator takes rows that fit the source's columns, followed by {@code _op} and {@code _source_time}. A delete
     * comes as a retraction, of which only the key counts. A keyed source's rows may carry {@link KeptColumns}.
     */
    public static Blueprint blueprint(SourceSpec source, ZoneId zone) {
        List<Field> fields = new ArrayList<>(source.schema().fields());
        fields.add(new Field(NamingRules.OP, Type.varchar(6), false));
        fields.add(new Field(NamingRules.SOURCE_TIME, Type.INSTANT, false));
        Shape arriving =
                new Shape(new Schema(fields), Set.of(NamingRules.OP, NamingRules.SOURCE_TIME), false, Optional.empty());
        Blueprint blueprint = Blueprint.over(new Input(0, source.name(), arriving, zone));
        if (!source.isKeyed()) {
            return blueprint.runs(context -> (port, rows, out) -> out.emit(rows));
        }
        blueprint
                .keeps(Keeping.HISTORY)
                .changing(true)
                .keyedBy(source.key())
                .runs(context -> new KeyedSourceOperator(source, context));
        Optional<String> orderBy = source.orderBy();
        if (orderBy.isPresent()) {
            // Offline it keeps its state too: a sort by key would let the last arrival win.
            return blueprint.remembers("the last row and the greatest " + orderBy.get() + " of each key", source.key());
        }
        Algorithms.Blocking sort = new Algorithms.Blocking(
                "sort", (context, scratch) -> new BlockingKeyedSource(source, context, scratch));
        return blueprint
                .offline(new Algorithms(List.of(sort), Optional.empty()))
                .remembers("the last row of each key", source.key());
    }
}
