package dev.freshet.engine.views;

import static dev.freshet.engine.views.QueryToken.at;

import dev.freshet.pipeline.Setting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A view's SQL, and the tables that it names. */
final class ViewQuery {
    private static final Set<String> STARTS = Set.of("select", "with", "from", "table", "values");
    private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except", "all", "distinct", "name");

    /** DuckDB's queries that name their table without FROM. */
    private static final Set<String> RESHAPINGS =
            Set.of("pivot", "pivot_wider", "unpivot", "pivot_longer", "summarize", "describe");

    private static final Set<String> ENDS_OF_FROM = Set.of(
            "select",
            "where",
            "group",
            "having",
            "window",
            "qualify",
            "order",
            "limit",
            "union",
            "intersect",
            "except");
    private static final Set<String> CLOCK_WORDS = Set.of(
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "utc_date",
            "utc_time",
            "utc_timestamp");
    private static final Set<String> CLOCK_FUNCTIONS = Set.of(
            "now",
            "today",
            "ago",
            "curdate",
            "curtime",
            "sysdate",
            "get_current_time",
            "get_current_timestamp",
            "current_localtime",
            "current_localtimestamp",
            "transaction_timestamp");

    private final String text;
    private final List<QueryToken> tokens;
    private final List<QueryToken> tables = new ArrayList<>();

    ViewQuery(Setting sql) {
        List<QueryToken> all = QueryToken.read(sql);
        Optional<QueryToken> semicolon =
                QueryToken.atAnyDepth(all).filter(token -> token.isSymbol(";")).findFirst();
        if (semicolon.isPresent() && !semicolon.get().equals(at(all, all.size() - 1))) {
            throw sql.errorAt(semicolon.get().index(), "a view is one query; take out the semicolon");
        }
        text = semicolon
                .map(end -> sql.text().substring(0, end.index()))
                .orElse(sql.text())
                .strip();
        tokens = semicolon.isPresent() ? all.subList(0, all.size() - 1) : all;
        if (!isQuery(tokens)) {
            throw sql.error("a view is one query, which starts with SELECT or WITH");
        } else if (text.chars().anyMatch(c -> Character.isISOControl(c) && !Character.isWhitespace(c))) {
            throw sql.error("the query holds a control character; write it with chr() or char()");
        }
        findTables(tokens, Set.of(), false);
    }

    String text() {
        return text;
    }

    List<QueryToken> tokens() {
        return tokens;
    }

    /** Every mention of a stored table, at any depth. Names that WITH defines are not among them. */
    List<QueryToken> tables() {
        return tables;
    }

    /** Whether time alone can change the result. A column that is just the clock only stamps its row, unless it is used. */
    boolean dependsOnClock() {
        return readsClock(tokens, true);
    }

    private static boolean readsClock(List<QueryToken> run, boolean outermost) {
        for (int i = 0; i < run.size(); i++) {
            QueryToken token = run.get(i);
            QueryToken next = at(run, i + 1);
            boolean clock = token.isAny(CLOCK_WORDS)
                    || (token.isAny(CLOCK_FUNCTIONS) && next.isParenthesis())
                    || (token.is("unix_timestamp") && next.inside().isEmpty())
                    || (token.is("age") && next.isParenthesis());
            int as = i + (next.isParenthesis() ? 2 : 1);
            boolean stamp = clock
                    && outermost
                    && !token.is("age")
                    && (at(run, i - 1).isSymbol(",") || at(run, i - 1).is("select"))
                    && at(run, as).is("as")
                    && isNamedOnce(at(run, as + 1), run);
            if ((clock && !stamp) || readsClock(token.inside(), false)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isNamedOnce(QueryToken name, List<QueryToken> run) {
        return QueryToken.atAnyDepth(run)
                        .filter(token -> token.names(name.text()))
                        .count()
                == 1;
    }

    private static boolean isQuery(List<QueryToken> run) {
        QueryToken first = at(run, 0);
        return first.isAny(STARTS) || isReshaping(run, 0) || (first.isParenthesis() && isQuery(first.inside()));
    }

    /**
     * Whether one of DuckDB's reshaping queries starts here. The same words may also follow a table in FROM, or name a
     * column.
     */
    private static boolean isReshaping(List<QueryToken> run, int start) {
        QueryToken subject = at(run, start + 1);
        return at(run, start).isAny(RESHAPINGS) && (subject.isName() || subject.isParenthesis());
    }

    /** @param joined whether the run is a parenthesis in FROM, which may hold joined tables and no query */
    private void findTables(List<QueryToken> run, Set<String> outerDefinitions, boolean joined) {
        Set<String> defined = new HashSet<>(outerDefinitions);
        // In anything but a query, FROM belongs to a function such as EXTRACT.
        boolean query = isQuery(run) || run.stream().anyMatch(token -> token.is("select"));
        boolean inFrom = joined && !at(run, 0).isAny(STARTS) && !isReshaping(run, 0);
        boolean tableIsNext = inFrom;
        for (int i = 0; i < run.size(); i++) {
            QueryToken token = run.get(i);
            if (token.is("with") && i == 0) {
                i = readDefinitions(run, defined) - 1;
            } else if (token.isParenthesis()) {
                findTables(token.inside(), defined, tableIsNext);
                tableIsNext = false;
            } else if (tableIsNext) {
                tableIsNext = token.is("lateral")
                        || token.isSymbol(".")
                        || at(run, i + 1).isSymbol(".");
                boolean function = at(run, i + 1).isParenthesis();
                boolean own =
                        defined.contains(token.folded()) && !at(run, i - 1).isSymbol(".");
                if (!tableIsNext && !function && !own) {
                    tables.add(token);
                }
            } else if (!inFrom
                    && isReshaping(run, i)
                    && (i == 0 || (run.get(0).is("with") && run.get(i - 1).isParenthesis()))) {
                tableIsNext = !at(run, i + 1).isAny(STARTS);
            } else if (query && startsFrom(run, i)) {
                inFrom = true;
                tableIsNext = true;
            } else if (!at(run, i - 1).isSymbol(".") && !at(run, i - 1).is("for")) {
                inFrom = token.is("join") || (inFrom && !token.isAny(ENDS_OF_FROM));
                tableIsNext = inFrom && (token.is("join") || token.is("straight_join") || token.isSymbol(","));
            }
        }
    }

    private static boolean startsFrom(List<QueryToken> run, int i) {
        QueryToken before = at(run, i - 1);
        boolean comparison = before.is("distinct")
                && (at(run, i - 2).is("is") || at(run, i - 2).is("not"));
        return (run.get(i).is("from") && !comparison && !before.isSymbol("."))
                || (run.get(i).is("table") && (i == 0 || before.isAny(SET_OPERATORS)));
    }

    /** Reads a WITH clause, and returns where the query behind it starts. */
    private int readDefinitions(List<QueryToken> run, Set<String> defined) {
        boolean recursive = at(run, 1).is("recursive");
        int i = recursive ? 1 : 0;
        do {
            String name = at(run, ++i).folded();
            while (i < run.size()
                    && !(run.get(i).isParenthesis() && isQuery(run.get(i).inside()))) {
                i++;
            }
            if (recursive) {
                defined.add(name);
            }
            findTables(at(run, i++).inside(), defined, false);
            defined.add(name);
        } while (at(run, i).isSymbol(","));
        return i;
    }
}
