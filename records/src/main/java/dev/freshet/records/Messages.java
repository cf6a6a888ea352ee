package dev.freshet.records;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** The parts that error messages share. */
public final class Messages {
    private static final int LONGEST_QUOTE = 80;
    private static final int LONGEST_LIST = 12;
    private static final int LONGEST_COMPARED = 256;

    private Messages() {}

    /** Users' text in quotes, shortened, and unable to break a line or steer a terminal. */
    public static String quote(String text) {
        boolean cut = text.codePointCount(0, text.length()) > LONGEST_QUOTE;
        String shown = cut ? text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTE)) + "..." : text;
        return '"' + printable(shown) + '"';
    }

    /** The text as one word of a command that can be pasted into a shell. */
    public static String shellWord(String text) {
        return text.matches("[\\w./:=@%+,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** The text with its control characters spelled out. */
    public static String printable(String text) {
        StringBuilder out = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> out.append("\\n");
                case '\r' -> out.append("\\r");
                case '\t' -> out.append("\\t");
                default -> out.append(isControl(c) ? String.format("\\u%04x", (int) c) : c);
            }
        }
        return out.toString();
    }

    /** The tail of a message about an unknown name: the nearest known one, else the choices. */
    public static String suggestion(String unknown, Collection<String> known) {
        return nearest(unknown, known)
                .map(nearest -> "; did you mean " + quote(nearest) + "?")
                .orElseGet(() -> choices(known));
    }

    /** The known name that an unknown one is likely a misspelling of. */
    public static Optional<String> nearest(String unknown, Collection<String> known) {
        String typed = unknown.toLowerCase(Locale.ROOT);
        return known.stream()
                .min(Comparator.comparingInt(name -> distance(typed, name)))
                .filter(nearest -> distance(typed, nearest) <= Math.max(1, (typed.length() + 1) / 3));
    }

    /** Why a file operation failed, without the path that the JDK puts in place of a reason. */
    public static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file";
        } else if (failure instanceof AccessDeniedException) {
            return "permission denied";
        } else if (failure instanceof FileAlreadyExistsException) {
            return "a file of that name is in the way";
        } else if (failure instanceof FileSystemException system && system.getReason() != null) {
            return system.getReason();
        }
        return failure.getMessage() == null ? failure.getClass().getSimpleName() : printable(failure.getMessage());
    }

    /** Beside the usual ones: the line and paragraph separators, and what turns the direction of text around. */
    private static boolean isControl(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }

    private static String choices(Collection<String> known) {
        if (known.isEmpty()) {
            return "";
        }
        String shown = String.join(", ", known.stream().limit(LONGEST_LIST).toList());
        return "; choose from " + printable(shown) + (known.size() > LONGEST_LIST ? ", ..." : "");
    }

    /** Edits from one word to the other, where swapping two neighbours is one edit. */
    private static int distance(String typed, String name) {
        String word = name.toLowerCase(Locale.ROOT);
        if (Math.max(typed.length(), word.length()) > LONGEST_COMPARED) {
            return Integer.MAX_VALUE;
        }
        int[][] edits = new int[typed.length() + 1][word.length() + 1];
        for (int i = 0; i <= typed.length(); i++) {
            for (int j = 0; j <= word.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (typed.charAt(i - 1) == word.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && typed.charAt(i - 1) == word.charAt(j - 2)
                        && typed.charAt(i - 2) == word.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[typed.length()][word.length()];
    }
}
