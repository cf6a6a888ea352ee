package dev.freshet.services.soap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import javax.xml.namespace.QName;

/**
 * What one service is called in addresses and in XML. The namespace carries the protocol's version.
 *
 * @param path already percent-encoded
 */
public record ServiceName(String path, String namespace, String xmlName) {
    static final String TABLES = "/tables/";
    public static final ServiceName WAREHOUSE = new ServiceName("/warehouse", "urn:freshet:v1:warehouse", "warehouse");

    public static ServiceName ofTable(String table) {
        String encoded = URLEncoder.encode(table, UTF_8).replace("+", "%20");
        return new ServiceName(TABLES + encoded, "urn:freshet:v1:table:" + encoded, XmlNames.escape(table));
    }

    public QName service() {
        return new QName(namespace, xmlName + "Service");
    }

    public QName port() {
        return new QName(namespace, xmlName + "Port");
    }
}
