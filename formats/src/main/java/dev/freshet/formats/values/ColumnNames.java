package dev.freshet.formats.values;

import static java.util.stream.Collectors.toCollection;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Names for columns that are easy to write in SQL, and that {@link ColumnSlots} still finds under a file's own. */
public final class ColumnNames {
    private static final Pattern WORD_BREAK = Pattern.compile("[\\s_.#-]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Pattern PLAIN = Pattern.compile("\\p{L}[\\p{L}\\p{M}\\p{N}_]*");
    private static final Pattern RESERVED = Pattern.compile("(?i)_op|_source_time");

    private ColumnNames() {}

    /** Leaves out unnamed fields, and the two columns that every source has. */
    public static List<String> of(List<String> headings) {
        List<String> own = numbered(headings).stream()
                .map(heading -> Normalizer.normalize(heading.strip(), Normalizer.Form.NFC))
                .filter(heading ->
                        !heading.isEmpty() && !RESERVED.matcher(heading).matches())
                .toList();
        List<String> letters = own.stream().map(ColumnSlots::joined).toList();
        return own.stream()
                .map(heading ->
                        Collections.frequency(letters, ColumnSlots.joined(heading)) > 1 ? heading : plain(heading))
                .map(name -> name.replaceAll("\\s+", " "))
                .toList();
    }

    /** A heading that comes again is given the first number that is free: name, name_2, name_3. */
    public static List<String> numbered(List<String> headings) {
        Set<String> taken = headings.stream().map(ColumnSlots::joined).collect(toCollection(HashSet::new));
        Set<String> seen = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (String heading : headings) {
            String name = heading;
            if (!heading.isBlank() && !RESERVED.matcher(heading).matches() && !seen.add(ColumnSlots.folded(heading))) {
                int number = 2;
                do {
                    name = heading + "_" + number++;
                } while (!taken.add(ColumnSlots.joined(name)));
            }
            names.add(name);
        }
        return names;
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
