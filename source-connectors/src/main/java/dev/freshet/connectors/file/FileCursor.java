package dev.freshet.connectors.file;

import dev.freshet.connectors.resend.SentRows;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the staging area has of one path: a mark for each content that was sent from it, the latest first.
 *
 * <pre>
 * cursor   = version, then for each mark: " ", mark
 * mark     = hash "," position "," position "," ending      the hash, end, last chunk's start and ending of a Mark
 *            and, from version 2 on, perhaps: "," {@link SentRows}
 * position = offset ":" line
 * </pre>
 */
record FileCursor(List<Mark> marks) {
    static final FileCursor NOTHING = new FileCursor(List.of());

    /** As many as fit a block's cursor, whatever their offsets. */
    private static final int MAX_MARKS = 32;

    /** The latest contents whose rows a changed file is compared with. */
    private static final int MAX_LISTED_MARKS = 8;

    private static final int VERSION = 2;
    private static final Pattern MARK =
            Pattern.compile("([0-9a-f]{32}),([0-9]{1,18}):([0-9]{1,18}),([0-9]{1,18}):([0-9]{1,18}),([a-z])" + "(?:,("
                    + SentRows.FORM + "))?");

    /** What came last before a mark. */
    enum Ending {
        /** More of the file was still to be sent. */
        PARTWAY('p'),
        /** The file's end, after a line end. */
        WHOLE('w'),
        /** A last line with no line end, which was sent as a row. */
        OPEN_ROW('r'),
        /** A last line with no line end, which gave no row. */
        OPEN_SCRAP('s'),
        /** Some of a mended content's rows were still to be sent. Only the mark's list of rows tells which. */
        MENDING('m'),
        /** The file's end, but the content has been mended since, so nothing can be added to it. */
        MENDED_SINCE('x');

        private final char letter;

        Ending(char letter) {
            this.letter = letter;
        }

        boolean isOpen() {
            return this == OPEN_ROW || this == OPEN_SCRAP;
        }
    }

    /**
     * How far one content was sent.
     *
     * @param hash of the content before {@code end}
     * @param lastChunk where the last chunk starts. A last line with no line end is a chunk of its own
     * @param rows empty if they were not noted, or are forgotten
     */
    record Mark(String hash, FilePosition end, FilePosition lastChunk, Ending ending, Optional<SentRows> rows) {
        Mark(String hash, FilePosition end, FilePosition lastChunk, Ending ending) {
            this(hash, end, lastChunk, ending, Optional.empty());
        }

        static Mark mending(SentRows rows) {
            FilePosition nowhere = new FilePosition(0, 0);
            return new Mark("0".repeat(32), nowhere, nowhere, Ending.MENDING, Optional.of(rows));
        }

        Mark listing(SentRows sent) {
            return new Mark(hash, end, lastChunk, ending, Optional.of(sent));
        }

        private Mark unlisted(Ending newEnding) {
            return new Mark(hash, end, lastChunk, newEnding);
        }
    }

    FileCursor {
        marks = List.copyOf(marks.subList(0, Math.min(marks.size(), MAX_MARKS)));
    }

    static FileCursor parse(String text, Path file) {
        List<String> words = List.of(text.split(" ", -1));
        if (!words.get(0).matches("[1-" + VERSION + "]")) {
            boolean newer = words.get(0).matches("[1-9][0-9]*");
            throw unusable(file, newer ? "was written by a newer Freshet; upgrade this one" : damaged(text));
        }
        List<Mark> marks = new ArrayList<>();
        for (String word : words.subList(1, words.size())) {
            marks.add(parseMark(word).orElseThrow(() -> unusable(file, damaged(text))));
        }
        return new FileCursor(marks);
    }

    FileCursor without(Mark mark) {
        return new FileCursor(
                marks.stream().filter(other -> !other.equals(mark)).toList());
    }

    FileCursor with(Mark latest) {
        List<Mark> all = new ArrayList<>(List.of(latest));
        int listed = 1;
        for (Mark mark : marks) {
            all.add(mark.rows().isPresent() && ++listed > MAX_LISTED_MARKS ? mark.unlisted(mark.ending()) : mark);
        }
        return new FileCursor(all);
    }

    /** A whole content is still known when it comes back as it was. Its rows are those of the mended one from now on. */
    FileCursor afterMending(Mark mended) {
        boolean wasWhole = mended.ending() == Ending.WHOLE || mended.ending().isOpen();
        return wasWhole ? without(mended).with(mended.unlisted(Ending.MENDED_SINCE)) : without(mended);
    }

    String format() {
        StringBuilder text = new StringBuilder().append(VERSION);
        for (Mark mark : marks) {
            text.append(' ')
                    .append(String.join(
                            ",",
                            mark.hash(),
                            format(mark.end()),
                            format(mark.lastChunk()),
                            String.valueOf(mark.ending().letter)));
            mark.rows().ifPresent(rows -> text.append(',').append(rows.format()));
        }
        return text.toString();
    }

    private static String format(FilePosition position) {
        return position.offset() + ":" + position.line();
    }

    private static Optional<Mark> parseMark(String word) {
        Matcher parts = MARK.matcher(word);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return Arrays.stream(Ending.values())
                .filter(ending -> ending.letter == parts.group(6).charAt(0))
                .findAny()
                .map(ending -> new Mark(
                        parts.group(1),
                        position(parts, 2),
                        position(parts, 4),
                        ending,
                        Optional.ofNullable(parts.group(7)).map(SentRows::parse)));
    }

    private static FilePosition position(Matcher parts, int group) {
        return new FilePosition(Long.parseLong(parts.group(group)), Long.parseLong(parts.group(group + 1)));
    }

    private static String damaged(String text) {
        return "is not a file's cursor: " + Messages.quote(text) + "; to load the file anew, give it another name";
    }

    private static FreshetException unusable(Path file, String why) {
        return new FreshetException(
                FreshetException.Fault.INTEGRITY,
                "what the staging area remembers of " + Messages.printable(file.toString()) + " " + why);
    }
}
