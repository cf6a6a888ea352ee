package dev.freshet.engine.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.json.JsonStrings;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Seeded values in random spellings, whose stored form and parts are known from how they were made. */
class RandomJsonTest {
    private static final List<String> SCALARS = List.of("null", "true", "false", "0", "-1.50E+7", "123456789012345678");
    private static final String CHARACTERS = "aaaNI {}[],:/é\"\\\n";

    private static final class Sample {
        final Random random;
        final int oddsOfRespelling;
        final StringBuilder written = new StringBuilder();
        final StringBuilder stored = new StringBuilder();
        /** The stored form of each part, and the text of each string, by path. */
        final Map<String, String> parts = new LinkedHashMap<>();

        final Map<String, String> texts = new HashMap<>();

        Sample(int seed) {
            random = new Random(seed);
            oddsOfRespelling = List.of(2, 20, 1_000).get(seed % 3);
            value("$", 3);
        }

        private void value(String path, int depth) {
            int start = stored.length();
            switch (random.nextInt(depth == 0 ? 2 : 6)) {
                case 0 -> token(SCALARS.get(random.nextInt(SCALARS.size())));
                case 1 -> texts.put(path, string(""));
                case 2, 3 -> container(path, depth, false);
                default -> container(path, depth, true);
            }
            parts.put(path, stored.substring(start));
        }

        private void container(String path, int depth, boolean named) {
            token(named ? "{" : "[");
            for (int index = 0, size = random.nextInt(4); index < size; index++) {
                token(index == 0 ? "" : ",");
                int nameStart = stored.length();
                if (named) {
                    string(Integer.toString(index));
                }
                String step = named ? "." + stored.substring(nameStart) : "[" + index + "]";
                token(named ? ":" : "");
                value(path + step, depth - 1);
            }
            token(named ? "}" : "]");
        }

        private String string(String ending) {
            StringBuilder text = new StringBuilder();
            int kinds = CHARACTERS.length() - (random.nextInt(5) == 0 ? 0 : 3);
            random.ints(random.nextInt(12), 0, kinds).forEach(index -> text.append(CHARACTERS.charAt(index)));
            written.append('"');
            stored.append('"');
            text.append(ending).chars().forEach(character -> {
                String plain = character == '\n'
                        ? "\\n"
                        : (character == '"' || character == '\\' ? "\\" : "") + (char) character;
                written.append(random.nextInt(oddsOfRespelling) == 0 ? String.format("\\u%04X", character) : plain);
                stored.append(plain);
            });
            token("\"");
            return text.toString();
        }

        private void token(String token) {
            written.append(token)
                    .append(random.nextInt(oddsOfRespelling) == 0 ? " \r\n\t".substring(random.nextInt(4)) : "");
            stored.append(token);
        }
    }

    @Test
    void everySpellingIsStoredAlikeAndEveryPathFindsItsPart() {
        for (int seed = 0; seed < 3_000; seed++) {
            Sample sample = new Sample(seed);
            byte[] written = sample.written.toString().getBytes(UTF_8);
            ColumnBuilder builder = new ColumnBuilder(Type.JSON, 3);
            builder.appendBytes(written, 0, written.length);
            builder.appendParsedJson(written, 0, written.length);
            builder.appendParsedJson((sample.written + "\\\" NaN    ").getBytes(UTF_8), 0, written.length);
            Column column = builder.build();
            for (int row = 0; row < column.size(); row++) {
                assertThat(column.getString(row)).as("seed %d", seed).isEqualTo(sample.stored.toString());
            }
            requireParts(sample, column, seed % 2 == 0 ? 0 : 2);
        }
    }

    private static void requireParts(Sample sample, Column column, int row) {
        byte[] json = column.bytes();
        sample.parts.forEach((path, part) -> {
            int found = JsonPath.parse(path).find(json, column.start(row));
            int end = StoredJson.end(json, found, column.end(row));
            assertThat(new String(json, found, end - found, UTF_8))
                    .as("%s of %s", path, sample.stored)
                    .isEqualTo(part);
            if (sample.texts.containsKey(path)) {
                ByteWriter text = new ByteWriter();
                JsonStrings.unquote(json, found, text);
                assertThat(text).hasToString(sample.texts.get(path));
            }
        });
    }
}
