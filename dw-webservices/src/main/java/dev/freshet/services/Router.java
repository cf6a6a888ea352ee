package dev.freshet.services;

import static dev.freshet.records.Messages.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.freshet.records.Heap;
import dev.freshet.records.net.Secret;
import dev.freshet.transport.http.HttpAdmission;
import dev.freshet.transport.http.HttpRefusal;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;

/** Takes each request to its service. A service's endpoint is made at its first call, so idle tables cost nothing. */
final class Router implements HttpHandler {
    private static final int BODIES_BYTES = 2 * RequestBody.MAX_BYTES;
    private static final int DISCARDED_BYTES = 4 * RequestBody.MAX_BYTES;

    private final ServiceSettings settings;
    private final HttpAdmission admission;
    private final AdmissionDeadline deadline;
    private final ServiceDirectory services;

    private final Map<Operations, SoapEndpoint> endpoints = new ConcurrentHashMap<>();
    private final Semaphore freeBodyBytes = new Semaphore(BODIES_BYTES);

    Router(ServiceSettings settings, AdmissionDeadline deadline, ServiceDirectory services) {
        this.settings = settings;
        this.admission = new HttpAdmission(settings.address(), settings.token());
        this.deadline = deadline;
        this.services = services;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            try {
                String host = admission.admit(exchange.getRequestHeaders()::getFirst);
                deadline.admitted();
                route(exchange, settings.scheme() + host);
            } catch (HttpRefusal refusal) {
                refuse(exchange, refusal);
            } catch (OutOfMemoryError e) {
                Heap.escalateIfRanOut(e);
            }
        }
    }

    private void route(HttpExchange exchange, String origin) throws IOException, HttpRefusal {
        String path = Objects.toString(exchange.getRequestURI().getPath(), "");
        String method = exchange.getRequestMethod();
        Operations service = services.find(path);
        if (method.equals("GET") && path.equals("/")) {
            reply(exchange, 200, "text/plain", index(origin));
        } else if (service == null) {
            throw new HttpRefusal(404, "no service at " + quote(path) + "; " + origin + "/ lists them");
        } else if (method.equals("POST")) {
            call(exchange, service);
        } else if (method.equals("GET")
                && "wsdl".equalsIgnoreCase(exchange.getRequestURI().getQuery())) {
            reply(exchange, 200, "text/xml", service.wsdl().toXml(origin));
        } else {
            exchange.getResponseHeaders().set("Allow", "POST");
            throw new HttpRefusal(
                    405,
                    "POST a SOAP request here, or GET " + origin
                            + service.name().path() + "?wsdl");
        }
    }

    private void call(HttpExchange exchange, Operations service) throws IOException, HttpRefusal {
        Headers headers = exchange.getRequestHeaders();
        requireSoap(headers);
        Secret ownerToken = settings.ownerToken();
        boolean mayOnlyAppend = ownerToken != null && !HttpAdmission.bears(headers::getFirst, ownerToken);
        try (RequestBody body = new RequestBody(freeBodyBytes)) {
            InputStream content = body.read(exchange.getRequestBody());
            endpoints.computeIfAbsent(service, SoapEndpoint::new).serve(exchange, content, mayOnlyAppend);
        }
    }

    /** A form in a page can send neither of the types that SOAP uses. */
    private static void requireSoap(Headers request) throws HttpRefusal {
        String type = Objects.toString(request.getFirst("Content-Type"), "")
                .split(";", 2)[0]
                .strip();
        if (!type.equalsIgnoreCase("text/xml") && !type.equalsIgnoreCase("multipart/related")) {
            throw new HttpRefusal(415, "send SOAP 1.1, with Content-Type: text/xml or as MTOM");
        }
    }

    private String index(String origin) {
        return services.all().stream()
                .map(service -> origin + service.name().path() + "?wsdl\n")
                .collect(Collectors.joining());
    }

    private static void refuse(HttpExchange exchange, HttpRefusal refusal) throws IOException {
        if (refusal.status() == 401) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
        }
        reply(exchange, refusal.status(), "text/plain", refusal.getMessage() + "\n");
        // Closing on a client that is still sending would reset the connection, and lose the reason with it.
        InputStream unread = exchange.getRequestBody();
        byte[] discarded = new byte[8 << 10];
        for (int total = 0, read = 0; read >= 0 && total < DISCARDED_BYTES; total += read) {
            read = unread.read(discarded);
        }
    }

    private static void reply(HttpExchange exchange, int status, String type, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
            return;
        }
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
        exchange.getResponseBody().flush();
    }
}
