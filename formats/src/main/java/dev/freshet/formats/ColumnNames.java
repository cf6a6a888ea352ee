package dev.freshet.formats;

import dev.freshet.records.Messages;
import java.text.Normalizer;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Names for columns that are easy to write in SQL, and that {@link Slots} still finds under a file's own. */
final class ColumnNames {
    private static final Pattern WORD_BREAK = Pattern.compile("[\\s_.#-]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Pattern PLAIN = Pattern.compile("\\p{L}[\\p{L}\\p{M}\\p{N}_]*");

    private ColumnNames() {}

    /** Leaves out unnamed fields, and the two columns that every source has. */
    static List<String> of(List<String> headings) {
        List<String> own = headings.stream()
                .map(heading -> Normalizer.normalize(heading.strip(), Normalizer.Form.NFC))
                .filter(heading -> !heading.isEmpty() && !heading.matches("(?i)_op|_source_time"))
                .toList();
        Set<String> seen = new HashSet<>();
        for (String heading : own) {
            if (!seen.add(heading.toLowerCase(Locale.ROOT))) {
                throw new UnusableFileException("the header names " + Messages.quote(heading) + " twice; rename one");
            }
        }
        List<String> letters = own.stream().map(Slots::joined).toList();
        return own.stream()
                .map(heading -> Collections.frequency(letters, Slots.joined(heading)) > 1 ? heading : plain(heading))
                .map(name -> name.replaceAll("\\s+", " "))
                .toList();
    }

    private static String plain(String heading) {
        String name = WORD_BREAK
                .matcher(heading)
                .replaceAll("_")
                .replaceAll("^_|_$", "")
                .toLowerCase(Locale.ROOT);
        return PLAIN.matcher(name).matches() && !heading.startsWith("_") ? name : heading;
    }
}
