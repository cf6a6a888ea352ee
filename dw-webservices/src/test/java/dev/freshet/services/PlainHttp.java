package dev.freshet.services;

import dev.freshet.services.soap.ServiceName;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Calls the services as curl would, with no SOAP library. */
record PlainHttp(URI address) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Reply(int status, String contentType, String body) {}

    static String envelope(String body) {
        return "<s:Envelope xmlns:s='http://schemas.xmlsoap.org/soap/envelope/'>\n<s:Body>\n" + body
                + "\n</s:Body></s:Envelope>";
    }

    static String append(String table, String requestId, String rows) {
        return "<append xmlns='" + ServiceName.ofTable(table).namespace()
                + "' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'>\n<requestId>" + requestId + "</requestId>\n"
                + rows + "</append>";
    }

    Reply get(String path) {
        return send(HttpRequest.newBuilder(URI.create(address + path)));
    }

    Reply post(String path, String xml, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + path))
                .header("Content-Type", "text/xml; charset=utf-8")
                .POST(HttpRequest.BodyPublishers.ofString(xml));
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return send(request);
    }

    private static Reply send(HttpRequest.Builder request) {
        HttpResponse<String> reply = CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Reply(
                reply.statusCode(), reply.headers().firstValue("Content-Type").orElse(""), reply.body());
    }
}
