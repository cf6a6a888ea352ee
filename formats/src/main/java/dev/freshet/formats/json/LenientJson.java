package dev.freshet.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;

/** Jackson, set to take the JSON that {@link JsonSplitter} does, for what is not read row by row. */
public final class LenientJson {
    /** Python writes NaN, which must not cost a row whose columns do not read it. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private LenientJson() {}

    public static JsonParser parser(byte[] bytes, int from, int to) throws IOException {
        return JSON.createParser(bytes, from, to - from);
    }
}
