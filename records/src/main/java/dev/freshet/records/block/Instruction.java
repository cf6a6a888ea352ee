package dev.freshet.records.block;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A log entry that the operator made, not a sender.
 *
 * <pre>
 * instruction = version (1 byte), kind (1 byte), then the record's components in order
 * </pre>
 */
public sealed interface Instruction {
    int VERSION = 1;

    /**
     * Feeds open rejects in again, oldest first. A long replay takes several entries, each a transaction of its own.
     *
     * @param step the only step that it is for
     * @param sinceMicros rows that were rejected earlier are left alone
     * @param discards whether the rows are given up instead
     * @param begins false where it goes on from the entry before
     */
    record Replay(Optional<String> step, long sinceMicros, boolean discards, boolean begins) implements Instruction {
        /** The most that one entry takes of each step. */
        public static final int MOST_ROWS = 20_000;

        /** The entries that reach this many rejects of a step. */
        public List<Instruction> spreadOver(long rows) {
            return LongStream.rangeClosed(0, rows / MOST_ROWS)
                    .<Instruction>mapToObj(round -> new Replay(step, sinceMicros, discards, round == 0))
                    .toList();
        }

        @Override
        public void write(ByteWriter out) {
            out.writeByte(VERSION).writeByte('R').writeString(step.orElse("")).writeLong(sinceMicros);
            out.writeBoolean(discards).writeBoolean(begins);
        }
    }

    /**
     * The first entry under another plan.
     *
     * @param id tells this change from any other that was prepared at the same position
     * @param restarted the steps that were run afresh over existing rows, whose rejects are still to be reported
     */
    record NewPlan(String id, List<String> restarted) implements Instruction {
        @Override
        public void write(ByteWriter out) {
            out.writeByte(VERSION).writeByte('P').writeString(id).writeUnsigned(restarted.size());
            restarted.forEach(out::writeString);
        }
    }

    void write(ByteWriter out);

    static Instruction read(ByteReader in) {
        in.readVersion(VERSION, "the instruction");
        Instruction instruction = switch (in.readByte()) {
            case 'R' ->
                new Replay(
                        Optional.of(in.readString()).filter(step -> !step.isEmpty()),
                        in.readLong(),
                        in.readBoolean(),
                        in.readBoolean());
            case 'P' ->
                new NewPlan(
                        in.readString(),
                        IntStream.range(0, in.readCount(in.remaining(), "steps"))
                                .mapToObj(i -> in.readString())
                                .toList());
            default -> throw new DamagedBytesException("the instruction is of no known kind");
        };
        in.expectEnd();
        return instruction;
    }
}
