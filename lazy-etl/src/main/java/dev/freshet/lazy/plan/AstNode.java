package dev.freshet.lazy.plan;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * An immutable node of DuckDB's syntax tree. A field holds a node, a list, text, a number or a boolean. Places in the
 * query's text are dropped, so that equal expressions are equal nodes.
 */
record AstNode(Map<String, Object> fields) {
    static final AstNode ABSENT = new AstNode(Map.of());

    /** DuckDB's parser bounds the depth. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    static AstNode parse(String json) {
        try (JsonParser in = JSON.createParser(json)) {
            in.nextToken();
            return read(in) instanceof AstNode node ? node : ABSENT;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isAbsent() {
        return fields.isEmpty();
    }

    String type() {
        return text("type");
    }

    /** The class of an expression; empty for any other node. */
    String kind() {
        return text("class");
    }

    String text(String field) {
        return fields.get(field) instanceof String text ? text : "";
    }

    boolean flag(String field) {
        return Boolean.TRUE.equals(fields.get(field));
    }

    AstNode child(String field) {
        return fields.get(field) instanceof AstNode node ? node : ABSENT;
    }

    List<?> list(String field) {
        return fields.get(field) instanceof List<?> list ? list : List.of();
    }

    List<AstNode> children(String field) {
        return nodesIn(list(field), new ArrayList<>());
    }

    /** The nodes directly below, in whatever field. */
    List<AstNode> children() {
        return nodesIn(fields.values(), new ArrayList<>());
    }

    /** This node and all below it. */
    List<AstNode> tree() {
        List<AstNode> all = new ArrayList<>(List.of(this));
        for (int i = 0; i < all.size(); i++) {
            nodesIn(all.get(i).fields.values(), all);
        }
        return all;
    }

    /** Identifiers, as DuckDB compares them. */
    List<String> names(String field) {
        List<String> names = new ArrayList<>();
        for (Object name : list(field)) {
            names.add(DuckNames.fold(name.toString()));
        }
        return names;
    }

    /** The parts of a table's or a function's name. */
    List<String> path() {
        return child("qualified_name").names("path");
    }

    AstNode with(String field, Object value) {
        Map<String, Object> changed = new LinkedHashMap<>(fields);
        changed.put(field, value);
        return new AstNode(changed);
    }

    AstNode without(String field) {
        Map<String, Object> changed = new LinkedHashMap<>(fields);
        changed.remove(field);
        return new AstNode(changed);
    }

    AstNode mapChildren(UnaryOperator<AstNode> change) {
        Map<String, Object> changed = new LinkedHashMap<>();
        fields.forEach((name, value) -> changed.put(name, map(value, change)));
        return new AstNode(changed);
    }

    String toJson() {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            write(this, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Spelled out, like {@link #hashCode}, since Java takes some 20 ms to make a record's own at their first use. */
    @Override
    public boolean equals(Object other) {
        return other instanceof AstNode node && fields.equals(node.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    private static Object map(Object value, UnaryOperator<AstNode> change) {
        if (value instanceof List<?> list) {
            return list.stream().map(item -> map(item, change)).toList();
        }
        return value instanceof AstNode node && !node.isAbsent() ? change.apply(node) : value;
    }

    private static List<AstNode> nodesIn(Iterable<?> values, List<AstNode> found) {
        for (Object value : values) {
            if (value instanceof AstNode node && !node.isAbsent()) {
                found.add(node);
            } else if (value instanceof List<?> list) {
                nodesIn(list, found);
            }
        }
        return found;
    }

    private static Object read(JsonParser in) throws IOException {
        return switch (in.currentToken()) {
            case START_OBJECT -> {
                Map<String, Object> fields = new LinkedHashMap<>();
                for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                    in.nextToken();
                    Object value = read(in);
                    if (!name.startsWith("query_location")) {
                        fields.put(name, value);
                    }
                }
                yield new AstNode(fields);
            }
            case START_ARRAY -> {
                List<Object> items = new ArrayList<>();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(in));
                }
                yield items;
            }
            case VALUE_NULL -> Null.NULL;
            case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> in.getDecimalValue();
            default -> in.getText();
        };
    }

    private static void write(Object value, JsonGenerator out) throws IOException {
        if (value instanceof AstNode node) {
            out.writeStartObject();
            for (Map.Entry<String, Object> field : node.fields.entrySet()) {
                out.writeFieldName(field.getKey());
                write(field.getValue(), out);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            for (Object item : list) {
                write(item, out);
            }
            out.writeEndArray();
        } else {
            out.writeObject(value == Null.NULL ? null : value);
        }
    }

    private enum Null {
        NULL
    }
}
