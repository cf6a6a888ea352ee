package dev.freshet.pipeline.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.pipeline.sql.SqlToken.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqlTokenizerTest {
    @Test
    void aTokenKnowsItsPlaceAndLosesItsQuotes() {
        assertThat(SqlTokenizer.STANDARD.tokenize(" `a``b`<='it''s' .5e3"))
                .containsExactly(
                        new SqlToken(Kind.QUOTED_NAME, "a`b", 1, 7),
                        new SqlToken(Kind.SYMBOL, "<=", 7, 9),
                        new SqlToken(Kind.STRING, "it's", 9, 16),
                        new SqlToken(Kind.NUMBER, ".5e3", 17, 21));
    }

    @Test
    void dialectsDifferOnComments() {
        String sql = "a--1\n/*!50100 b*/";
        assertThat(tokens(SqlTokenizer.STANDARD, sql)).containsExactly("WORD a", "COMMENT --1", "COMMENT /*!50100 b*/");
        assertThat(tokens(SqlTokenizer.ANY_WAREHOUSE, sql))
                .containsExactly("WORD a", "COMMENT --1", "UNCLOSED_COMMENT /*!50100 b*/");
        assertThat(tokens(SqlTokenizer.mySql(false, false, true), sql))
                .containsExactly("WORD a", "SYMBOL -", "SYMBOL -", "WORD 1", "WORD b");
    }

    @Test
    void onlyMariaDbRunsItsOwnComments() {
        assertThat(tokens(SqlTokenizer.mySql(true, false, true), "/*M!1 a*/")).containsExactly("WORD a");
        assertThat(tokens(SqlTokenizer.mySql(false, false, true), "/*M!1 a*/")).containsExactly("COMMENT /*M!1 a*/");
    }

    @Test
    void aSessionsModeDecidesWhereAStringEnds() {
        String sql = "\"a\" 'b\\' c'";
        assertThat(tokens(SqlTokenizer.mySql(false, false, true), sql)).containsExactly("STRING a", "STRING b\\' c");
        assertThat(tokens(SqlTokenizer.mySql(false, true, false), sql))
                .containsExactly("QUOTED_NAME a", "STRING b\\", "WORD c", "UNCLOSED_QUOTE ");
    }

    private static List<String> tokens(SqlTokenizer tokenizer, String sql) {
        return tokenizer.tokenize(sql).stream()
                .map(token -> token.kind() + " " + token.text())
                .toList();
    }
}
