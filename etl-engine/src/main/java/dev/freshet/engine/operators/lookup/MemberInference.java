package dev.freshet.engine.operators.lookup;

import dev.freshet.engine.operators.dimension.InferredMembers;
import dev.freshet.engine.operators.dimension.PlaceholderRow;
import dev.freshet.engine.operators.dimension.SurrogateKeys;
import dev.freshet.engine.operators.join.JoinMatch;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.pipeline.Place;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code missing: infer}: a row whose member the dimension lacks takes its values from a placeholder. */
final class MemberInference implements MissingRowPolicy {
    /**
     * What is known before any row flows.
     *
     * @param member the looking row's columns as the dimension's key: in its order, and of its types
     */
    record Target(Input dimension, List<String> key, JoinMatch.Side member) {
        static Target plan(PlanningContext step, JoinMatch match, Place missing) {
            Input dimension = match.right().input();
            Blueprint declared = step.blueprintOf(dimension);
            if (!declared.sharedStates().contains(SurrogateKeys.of(dimension.name()))) {
                throw missing.error("members can be inferred only in a dimension step, and " + dimension.name()
                        + " is none; use keep or reject");
            }
            List<String> key = declared.memory().orElseThrow().partitionKey();
            List<String> matched = match.right().columns();
            if (matched.size() != key.size() || !matched.containsAll(key)) {
                throw missing.error(
                        "to infer a member, match just the key of " + dimension.name() + ": " + String.join(", ", key));
            }
            step.amend(dimension, input -> InferredMembers.blueprint(input, key));
            List<String> columns = key.stream()
                    .map(name -> match.left().columns().get(matched.indexOf(name)))
                    .toList();
            List<Type> types = key.stream()
                    .map(name -> dimension.schema().field(name).type())
                    .toList();
            return new Target(dimension, key, new JoinMatch.Side(match.left().input(), columns, types));
        }

        Blueprint.Shared numbers() {
            return SurrogateKeys.of(dimension.name());
        }
    }

    private final JoinMatch.Side member;
    private final SurrogateKeys surrogateKeys;
    private final PlaceholderRow placeholder;
    private final PackBuilder placeholderRow;
    private final int[] takenColumns;
    private final ByteWriter scratch = new ByteWriter();

    MemberInference(Target target, List<String> taken, OperatorContext context) {
        Schema dimension = target.dimension().schema();
        this.member = target.member();
        this.surrogateKeys =
                new SurrogateKeys(context.sharedState(target.numbers().name()));
        this.placeholder = new PlaceholderRow(dimension, target.key());
        this.placeholderRow = new PackBuilder(dimension);
        this.takenColumns = dimension.indexesOf(taken);
    }

    @Override
    public byte @Nullable [] values(RowPack rows, int row, boolean askedNull) {
        // A value that the key's type cannot hold names no member that could ever come.
        byte[] key = askedNull ? null : JoinMatch.key(member.values(rows.select(new int[] {row})), 0, scratch);
        if (key == null) {
            return null;
        }
        placeholder.put(surrogateKeys.infer(key, rows.cause(row)), key, placeholderRow, false, 0);
        return RowCodec.write(placeholderRow.build().columns(takenColumns), 0, scratch.clear())
                .toByteArray();
    }
}
