package dev.freshet.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The csv-spectrum files, where a copy lies beside the project. */
class PublicCsvSetTest {
    @Test
    void everyFileDecodesToItsExpectedValues() throws IOException {
        Path set = Path.of(System.getProperty("freshet.root", "."), "../shared/formats/csv");
        assumeTrue(Files.isDirectory(set), "the public CSV set is not at " + set);
        try (Stream<Path> files = Files.list(set)) {
            List<Path> samples =
                    files.filter(file -> file.toString().endsWith(".csv")).toList();
            assertThat(samples).isNotEmpty();
            for (Path sample : samples) {
                List<Map<String, String>> expected =
                        objects(Path.of(sample.toString().replaceFirst("csv$", "json")));
                String[] columns = expected.get(0).keySet().stream()
                        .map(name -> name + ": text")
                        .toArray(String[]::new);
                Reading reading = Reading.of(sample, Reading.keyless(columns));
                assertThat(reading.refusals()).as("%s", sample).isEmpty();
                assertThat(reading.rows())
                        .as("%s", sample)
                        .isEqualTo(expected.stream()
                                .map(row -> String.join("|", row.values()))
                                .toList());
            }
        }
    }

    private static List<Map<String, String>> objects(Path file) throws IOException {
        List<Map<String, String>> objects = new ArrayList<>();
        try (JsonParser json = new JsonFactory().createParser(file.toFile())) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    objects.add(new LinkedHashMap<>());
                } else if (token.isScalarValue()) {
                    objects.get(objects.size() - 1).put(json.currentName(), json.getText());
                }
            }
        }
        return objects;
    }
}
