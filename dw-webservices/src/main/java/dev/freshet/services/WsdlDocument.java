package dev.freshet.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import dev.freshet.services.soap.ServiceName;
import dev.freshet.services.soap.XmlNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The description of one service: WSDL 1.1, document/literal wrapped. Every name in it is already an XML name or
 * percent-encoded, so nothing needs escaping.
 *
 * @param types the XML Schema of the operations' elements
 */
record WsdlDocument(ServiceName name, List<String> operations, String types) {
    static WsdlDocument ofWarehouse() {
        return new WsdlDocument(
                ServiceName.WAREHOUSE,
                List.of("claim", "commit", "refresh", "publish", "query", "rejects", "newestRejects", "remodel"),
                template("warehouse.xml"));
    }

    static WsdlDocument ofTable(TableSpec table) {
        String columns =
                table.schema().fields().stream().map(WsdlDocument::column).collect(Collectors.joining());
        String types =
                template("table.xml").replace("{columns}", columns.indent(4).stripTrailing());
        ServiceName name = ServiceName.ofTable(table.name());
        if (!table.open()) {
            return new WsdlDocument(name, List.of("stage"), types);
        }
        String append =
                template("append.xml").replace("{longestRequestId}", Integer.toString(TableService.LONGEST_REQUEST_ID));
        return new WsdlDocument(name, List.of("stage", "append"), types + append);
    }

    /** The document, for a server at an origin such as {@code http://localhost:7421}. */
    String toXml(String origin) {
        return template("service.xml")
                .replace("{types}", types.indent(6).stripTrailing())
                .replace("{messages}", forEachOperation(2, """
                        <message name="{operation}">
                          <part name="parameters" element="tns:{operation}"/>
                        </message>
                        <message name="{operation}Response">
                          <part name="parameters" element="tns:{operation}Response"/>
                        </message>
                        """))
                .replace("{operations}", forEachOperation(4, """
                        <operation name="{operation}">
                          <input message="tns:{operation}"/>
                          <output message="tns:{operation}Response"/>
                          <fault name="problem" message="tns:problem"/>
                        </operation>
                        """))
                .replace("{bindings}", forEachOperation(4, """
                        <operation name="{operation}">
                          <soap:operation soapAction=""/>
                          <input><soap:body use="literal"/></input>
                          <output><soap:body use="literal"/></output>
                          <fault name="problem"><soap:fault name="problem" use="literal"/></fault>
                        </operation>
                        """))
                .replace("{name}", name.xmlName())
                .replace("{namespace}", name.namespace())
                .replace("{address}", origin + name.path());
    }

    private String forEachOperation(int indent, String template) {
        return operations.stream()
                .map(operation -> template.replace("{operation}", operation).indent(indent))
                .collect(Collectors.joining())
                .stripTrailing();
    }

    private static String column(Field field) {
        String start = "<xs:element name=\"" + XmlNames.escape(field.name()) + '"'
                + (field.nullable() ? " minOccurs=\"0\" nillable=\"true\"" : "");
        Type type = field.type();
        return start
                + switch (type.kind()) {
                    case BOOLEAN -> plain("boolean");
                    case INT -> plain("int");
                    case BIGINT -> plain("long");
                    case DOUBLE -> plain("double");
                    case TEXT, JSON -> plain("string");
                    case BYTES -> plain("base64Binary");
                    case DATE -> plain("date");
                    case TIMESTAMP, INSTANT -> plain("dateTime");
                    case VARCHAR -> restricted("string", facet("maxLength", type.precision()));
                    case DECIMAL ->
                        restricted(
                                "decimal",
                                facet("totalDigits", type.precision()) + facet("fractionDigits", type.scale()));
                };
    }

    private static String plain(String type) {
        return " type=\"xs:" + type + "\"/>\n";
    }

    private static String restricted(String base, String facets) {
        return ">\n  <xs:simpleType>\n    <xs:restriction base=\"xs:" + base + "\">" + facets
                + "</xs:restriction>\n  </xs:simpleType>\n</xs:element>\n";
    }

    private static String facet(String name, int value) {
        return "<xs:" + name + " value=\"" + value + "\"/>";
    }

    private static String template(String file) {
        try (InputStream in = requireNonNull(WsdlDocument.class.getResourceAsStream(file), file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
