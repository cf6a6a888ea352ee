package dev.freshet.records.block;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.pack.RowPack;
import java.util.ArrayList;
import java.util.List;

/**
 * The origins of rows that are numbered from 0. They are held as runs of consecutive lines, so a block of a file
 * usually takes one.
 *
 * <pre>
 * origins = count (unsigned), run...
 * run     = rows (unsigned), position (unsigned), first line (signed), has another name (1), name (text) if it has
 * </pre>
 */
public final class Origins {
    /** It knows of no row. */
    public static final Origins NONE = new Builder().build();

    private static final int RUN_BYTES = 48;

    /** The rows from {@code from} up to {@code to}, whose lines count up from {@code firstLine} if they have any. */
    private record Run(int from, int to, long position, String name, long firstLine) {
        long line(int row) {
            return lineAfter(firstLine, row - from);
        }
    }

    private static final Run NO_RUN = new Run(0, 0, 0, "", Origin.NO_LINE);

    private final List<Run> runs;

    private Origins(List<Run> runs) {
        this.runs = runs;
    }

    /** {@link Origin#UNKNOWN} for a row that it does not know of. */
    public Origin get(int row) {
        Run run = runOf(row);
        return new Origin(run.position(), run.name(), run.line(row));
    }

    /** The origins of a pack's rows, in its order, where their causes are numbers in these origins. */
    public Origins byCause(RowPack rows) {
        Builder selected = new Builder();
        Run run = NO_RUN;
        for (int from = 0, to; from < rows.size(); from = to) {
            int cause = rows.cause(from);
            if (cause < run.from() || cause >= run.to()) {
                run = runOf(cause);
            }
            int most = Math.min(rows.size() - from, run.to() - cause);
            to = from + 1;
            while (to - from < most && rows.cause(to) == cause + to - from) {
                to++;
            }
            selected.addRun(to - from, run.position(), run.name(), run.line(cause));
        }
        return selected.build();
    }

    public long sizeInBytes() {
        return (long) RUN_BYTES * runs.size();
    }

    public void write(ByteWriter out) {
        out.writeUnsigned(runs.size());
        String name = "";
        for (Run run : runs) {
            out.writeUnsigned(run.to() - run.from())
                    .writeUnsigned(run.position())
                    .writeSigned(run.firstLine());
            boolean renamed = !run.name().equals(name);
            out.writeBoolean(renamed);
            if (renamed) {
                name = run.name();
                out.writeString(name);
            }
        }
    }

    /** Reads the origins of at most so many rows. */
    public static Origins read(ByteReader in, int rows) {
        Builder origins = new Builder();
        String name = "";
        for (int left = in.readCount(rows, "runs of origins"); left > 0; left--) {
            long length = in.readUnsigned();
            if (length <= 0 || length > rows - origins.size()) {
                throw new DamagedBytesException("the origins do not fit a pack of " + rows + " rows");
            }
            long position = in.readUnsigned();
            long firstLine = in.readSigned();
            name = in.readBoolean() ? in.readString() : name;
            origins.addRun((int) length, position, name, firstLine);
        }
        return origins.build();
    }

    private Run runOf(int row) {
        for (int low = 0, high = runs.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            Run run = runs.get(middle);
            if (row < run.from()) {
                high = middle;
            } else if (row >= run.to()) {
                low = middle + 1;
            } else {
                return run;
            }
        }
        return NO_RUN;
    }

    private static long lineAfter(long line, int rows) {
        return line == Origin.NO_LINE ? line : line + rows;
    }

    /** Numbers rows in the order in which their origins are added. */
    public static final class Builder {
        private final List<Run> runs = new ArrayList<>();
        private int size;

        // The last run, which may still grow.
        private int from;
        private long position;
        private String name = "";
        private long firstLine;

        public int size() {
            return size;
        }

        public void add(Origin origin) {
            add(origin.position(), origin.name(), origin.line());
        }

        public void add(long rowPosition, String rowName, long line) {
            addRun(1, rowPosition, rowName, line);
        }

        /** Adds the origins of a pack, and returns it with their numbers as its causes. */
        public RowPack addAll(RowPack rows, Origins origins) {
            int first = size;
            origins.runs.forEach(run -> addRun(run.to() - run.from(), run.position(), run.name(), run.firstLine()));
            addRun(first + rows.size() - size, 0, "", Origin.NO_LINE);
            return rows.causedFrom(first);
        }

        public Origins build() {
            endRun();
            return new Origins(List.copyOf(runs));
        }

        /** Adds rows whose lines count up from this one, or that all have none. */
        public void addRun(int rows, long runPosition, String runName, long runLine) {
            if (runPosition != position || runLine != lineAfter(firstLine, size - from) || !runName.equals(name)) {
                endRun();
                position = runPosition;
                name = runName;
                firstLine = runLine;
            }
            size += rows;
        }

        private void endRun() {
            if (size > from) {
                runs.add(new Run(from, size, position, name, firstLine));
                firstLine = lineAfter(firstLine, size - from);
                from = size;
            }
        }
    }
}
