package dev.freshet.engine.flow.driver;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Shape;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Recognises a rejected row of a step's inputs when it is taken back, even under a plan that has added columns. */
final class RowIdentities {
    private final Map<Integer, Shape> inputs = new HashMap<>();
    private final ByteWriter scratch = new ByteWriter();

    RowIdentities(PlanNode node) {
        node.inputs().forEach(edge -> inputs.put(edge.port(), edge.from().shape()));
    }

    boolean canBeTakenBack(int port) {
        Shape input = inputs.get(port);
        return input != null && input.changing();
    }

    /** Null where rows only accumulate. */
    byte @Nullable [] of(int port, RowPack rows, int row) {
        Shape input = inputs.get(port);
        if (input == null || !input.changing()) {
            return null;
        }
        scratch.clear().writeUnsigned(port);
        if (input.key().isPresent()) {
            input.key().get().forEach(name -> RowCodec.write(rows.column(name), row, scratch));
        } else {
            input.visible().stream()
                    .sorted()
                    .filter(name -> !rows.column(name).isNull(row))
                    .forEach(name -> RowCodec.write(rows.column(name), row, scratch.writeString(name)));
        }
        return scratch.toByteArray();
    }
}
