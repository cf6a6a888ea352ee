package dev.freshet.lazy.plan;

/** Quotes and compares names and text by the rules of DuckDB's SQL. */
public final class DuckNames {
    private DuckNames() {}

    /** DuckDB ignores the case of ASCII letters, and of no others. */
    public static String fold(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= 'A' && letters[i] <= 'Z') {
                letters[i] = Character.toLowerCase(letters[i]);
            }
        }
        return new String(letters);
    }

    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
