package dev.freshet.pipeline.copybook;

import dev.freshet.records.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of a copybook up to a period, in upper case, to be taken one by one. */
final class CopybookSentence {
    private static final int INDICATOR_COLUMN = 6;
    private static final int LAST_CODE_COLUMN = 72;
    private static final int CARD_COLUMNS = 80;
    private static final int TAB_STOP = 8;

    /** On a punched card, the first seven columns hold no code. */
    private static final Pattern FREE_FORM = Pattern.compile("^ {0,6}\\d{1,2}[ \\t]+\\p{L}", Pattern.MULTILINE);

    /** A literal may be left open, to go on in the next line. */
    private static final Pattern WORD = Pattern.compile("\\*>.*|[^\\s'\"]*+(?:'[^']*+'?|\"[^\"]*+\"?)|[^\\s'\"]++");

    private static final Pattern LISTING_DIRECTIVE =
            Pattern.compile("(?i)\\s*(?:\\*.*|>>.*|(?:EJECT|SKIP[123])\\.?\\s*)");

    private final int line;
    private final List<String> words = new ArrayList<>();
    private int next;

    private CopybookSentence(int line) {
        this.line = line;
    }

    static List<CopybookSentence> split(String text) {
        String cleaned = text.replace("\uFEFF", "").replace("\u001A", "").replace('\u00A0', ' ');
        boolean free = FREE_FORM.matcher(cleaned).find();
        List<String> lines = cleaned.lines().toList();
        List<CopybookSentence> sentences = new ArrayList<>();
        CopybookSentence open = null;
        for (int index = 0; index < lines.size(); index++) {
            String code = free ? lines.get(index) : codeOfCard(withoutTabs(lines.get(index)));
            Matcher found = WORD.matcher(LISTING_DIRECTIVE.matcher(code).matches() ? "" : code);
            while (found.find() && !found.group().startsWith("*>")) {
                String word = found.group().toUpperCase(Locale.ROOT);
                boolean literal = word.contains("'") || word.contains("\"");
                String bare = literal ? "'" : word.replaceFirst("[.,;]$", "");
                if (!bare.isEmpty()) {
                    if (open == null) {
                        open = new CopybookSentence(index + 1);
                        sentences.add(open);
                    }
                    open.words.add(bare);
                }
                open = !literal && word.endsWith(".") ? null : open;
            }
        }
        return sentences;
    }

    int line() {
        return line;
    }

    boolean hasMore() {
        return next < words.size();
    }

    /** The next word, or nothing at the end. Every literal is one quotation mark. */
    String peek() {
        return hasMore() ? words.get(next) : "";
    }

    String take(String what) {
        if (!hasMore()) {
            throw mistake("the entry ends where " + what + " should be");
        }
        return words.get(next++);
    }

    int takeNumber(String what) {
        String word = take(what);
        if (!word.matches("[0-9]{1,7}")) {
            throw mistake("expected " + what + ", but found " + Messages.quote(word));
        }
        return Integer.parseInt(word);
    }

    /** Takes the next word if it is one of these. */
    boolean skip(String... optional) {
        boolean found = Set.of(optional).contains(peek());
        next += found ? 1 : 0;
        return found;
    }

    Copybook.Mistake mistake(String message) {
        return new Copybook.Mistake(line, message);
    }

    private static String codeOfCard(String card) {
        if (card.length() <= INDICATOR_COLUMN
                || card.stripLeading().startsWith("*")
                || "*/Dd$".indexOf(card.charAt(INDICATOR_COLUMN)) >= 0) {
            return "";
        }
        // Editors that know nothing of cards let code run on past column 72.
        boolean tagged = card.length() > LAST_CODE_COLUMN && card.length() <= CARD_COLUMNS && !card.endsWith(".");
        return card.substring(INDICATOR_COLUMN + 1, tagged ? LAST_CODE_COLUMN : card.length());
    }

    private static String withoutTabs(String line) {
        StringBuilder spaced = new StringBuilder();
        line.stripTrailing()
                .chars()
                .forEach(c -> spaced.append(c == '\t' ? " ".repeat(TAB_STOP - spaced.length() % TAB_STOP) : (char) c));
        return spaced.toString();
    }
}
