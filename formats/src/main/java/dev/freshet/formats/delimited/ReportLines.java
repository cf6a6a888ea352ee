package dev.freshet.formats.delimited;

import java.util.List;
import java.util.regex.Pattern;

/** The lines that a database's client prints around the rows of a result. */
public final class ReportLines {
    private static final Pattern RULE = Pattern.compile("[-=+|: \t]*");
    private static final Pattern SUMMARY = Pattern.compile(
            "\\s*(\\(\\d+ rows?( affected)?\\)|\\(\\d+ row\\(s\\) affected\\)|\\d+ (rows?|record\\(s\\)) selected\\.?"
                    + "|\\d+ rows? in set( \\(.*\\))?|(Completion time|Elapsed): \\d.*|no rows selected)\\s*");
    /** A rule is as long as its column's name, or at least this long, as in Markdown. */
    private static final int SHORTEST_RULE = 3;

    private ReportLines() {}

    /** Whether the line underlines a header of these names. A row may have a dash for each value, too. */
    static boolean isRule(String line, byte delimiter, List<String> names) {
        int least = names.stream()
                .mapToInt(name -> Math.min(name.length(), SHORTEST_RULE))
                .sum();
        return RULE.matcher(line.replace((char) delimiter, ' ')).matches()
                && line.chars().filter(c -> c == '-' || c == '=').count() >= least;
    }

    /** Whether the line counts the rows, or tells how long they took. */
    static boolean isSummary(String line) {
        return SUMMARY.matcher(line).matches();
    }

    /** Whether psql has marked a value as going on, with a plus in the margin to the right of its column. */
    static boolean isContinued(String line, String rule) {
        return rule.startsWith("-")
                && !line.equals(rule)
                && (line.contains("+|")
                        || (line.endsWith("+") && line.codePointCount(0, line.length()) == rule.length()));
    }

    /** Whether the fields of a line, in a file whose header is not known yet, are a rule or a summary. */
    public static boolean isDecoration(List<String> fields) {
        String line = String.join(" ", fields);
        return isSummary(line) || (RULE.matcher(line).matches() && line.contains("-".repeat(SHORTEST_RULE)));
    }
}
