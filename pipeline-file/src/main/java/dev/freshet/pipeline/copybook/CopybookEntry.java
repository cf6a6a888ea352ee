package dev.freshet.pipeline.copybook;

import static dev.freshet.records.Messages.quote;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An entry of a copybook, with those below it. */
final class CopybookEntry {
    private static final int DEEPEST_LEVEL = 49;
    /** Second names, constants and conditions, which take no room. */
    private static final Set<Integer> BODILESS_LEVELS = Set.of(66, 78, 88);

    private static final Set<String> CLAUSES = Set.of(("PIC PICTURE USAGE REDEFINES OCCURS SIGN LEADING TRAILING VALUE "
                    + "VALUES SYNC SYNCHRONIZED JUST JUSTIFIED BLANK EXTERNAL GLOBAL INDEXED ASCENDING DESCENDING")
            .split(" "));

    final int line;
    final int level;
    final List<CopybookEntry> children = new ArrayList<>();
    /** Empty for a filler. */
    String name = "";

    @Nullable
    String picture;

    @Nullable
    UsageClause usage;

    @Nullable
    String redefines;

    @Nullable
    String dependingOn;

    /** 0 where it is no table. */
    int occurs;

    boolean separateSign;
    /** Whether the sign clause is its own. That of a group holds only for pictures with an S. */
    boolean statesSign;

    boolean unsigned;
    boolean aligned;

    private CopybookEntry(int line, int level) {
        this.line = line;
        this.level = level;
    }

    /** A nameless group of all the entries. */
    static CopybookEntry tree(List<CopybookSentence> sentences) {
        CopybookEntry root = new CopybookEntry(1, 0);
        Deque<CopybookEntry> open = new ArrayDeque<>(List.of(root));
        for (CopybookSentence sentence : sentences) {
            if (sentence.peek().equals("COPY")) {
                throw sentence.mistake("COPY is not followed; put the other copybook's text in its place");
            }
            int level = sentence.takeNumber("a level number");
            if (BODILESS_LEVELS.contains(level)) {
                continue;
            } else if (level < 1 || level > DEEPEST_LEVEL) {
                throw sentence.mistake("level " + level + " is no part of a record; leave the entry out");
            }
            while (open.getLast().level >= level) {
                open.removeLast();
            }
            CopybookEntry item = new CopybookEntry(sentence.line(), level);
            item.read(sentence, open.getLast());
            open.getLast().children.add(item);
            open.addLast(item);
        }
        return root;
    }

    Copybook.Mistake mistake(String message) {
        return new Copybook.Mistake(line, (name.isEmpty() ? "" : quote(name) + ": ") + message);
    }

    private void read(CopybookSentence words, CopybookEntry group) {
        if (group.picture != null) {
            throw group.mistake("it has a picture, so it cannot have fields below it");
        }
        usage = group.usage;
        separateSign = group.separateSign;
        if (words.hasMore() && !startsClause(words.peek()) && !words.skip("FILLER")) {
            name = words.take("a name");
        }
        while (words.hasMore()) {
            readClause(words.take("a clause"), words);
        }
    }

    private void readClause(String word, CopybookSentence words) {
        switch (word) {
            case "PIC", "PICTURE" -> {
                words.skip("IS");
                picture = words.take("a picture");
            }
            case "REDEFINES" -> redefines = words.take("a name");
            case "OCCURS" -> readOccurs(words);
            case "LEADING", "TRAILING" -> {
                statesSign = true;
                separateSign = words.skip("SEPARATE");
                words.skip("CHARACTER");
            }
            case "SYNC", "SYNCHRONIZED" -> {
                aligned = true;
                words.skip("LEFT", "RIGHT");
            }
            case "UNSIGNED" -> unsigned = true;
            case "USAGE", "SIGN", "IS", "SIGNED", "EXTERNAL", "GLOBAL" -> {}
            case "VALUE", "VALUES" -> skipValue(words);
            case "JUST", "JUSTIFIED", "BLANK", "INDEXED", "ASCENDING", "DESCENDING" -> skipToClause(words);
            default ->
                usage = UsageClause.named(word)
                        .orElseThrow(() -> mistake(quote(word) + " is no clause that is known here"
                                + (word.matches("[0-9]+") ? "; is a period missing before it?" : "")));
        }
    }

    private void readOccurs(CopybookSentence words) {
        occurs = words.takeNumber("a count");
        if (words.skip("TO")) {
            occurs = words.takeNumber("a count");
        }
        if (occurs == 0) {
            throw mistake("a table needs room for an element");
        }
        words.skip("TIMES");
        if (words.skip("DEPENDING")) {
            words.skip("ON");
            dependingOn = words.take("a name");
            while (words.skip("OF", "IN")) {
                words.take("a name");
            }
        }
    }

    private void skipValue(CopybookSentence words) {
        words.skip("IS", "ARE");
        words.skip("ALL");
        words.take("a value");
        skipToClause(words);
    }

    /** A number is not skipped: it would be the level of an entry that a missing period has joined to this one. */
    private static void skipToClause(CopybookSentence words) {
        while (words.hasMore() && !startsClause(words.peek()) && !words.peek().matches("[0-9]+")) {
            words.take("a word");
        }
    }

    private static boolean startsClause(String word) {
        return CLAUSES.contains(word) || UsageClause.named(word).isPresent();
    }
}
