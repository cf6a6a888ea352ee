package dev.freshet.services;

import static dev.freshet.records.Messages.quote;

import dev.freshet.records.net.Secret;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.transport.http.HttpRefusal;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import dev.freshet.transport.http.RouteRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Takes each request to its service. A service's endpoint is made at its first call, so idle tables cost nothing. */
final class ServiceRoutes {
    private final ServiceSettings settings;
    private final ServiceDirectory services;
    private final Map<SoapService, SoapEndpoint> endpoints = new ConcurrentHashMap<>();

    ServiceRoutes(ServiceSettings settings, ServiceDirectory services) {
        this.settings = settings;
        this.services = services;
    }

    List<HttpRoute> all() {
        int maxBytes = PayloadReader.MAX_REQUEST_BYTES;
        return List.of(
                HttpRoute.get("/", this::index),
                HttpRoute.get("/*", this::wsdl),
                HttpRoute.post("/*", maxBytes, this::call)
                        .openTo(HttpRoute.Access.READERS)
                        .withSizeRefusal("a request may have " + (maxBytes >> 20) + " MiB; send several"));
    }

    private HttpReply index(RouteRequest request) {
        String wsdls = services.all().stream()
                .map(service -> wsdlAddress(request, service) + "\n")
                .collect(Collectors.joining());
        return HttpReply.text(200, "text/plain", wsdls);
    }

    private HttpReply wsdl(RouteRequest request) throws HttpRefusal {
        SoapService service = find(request);
        if (request.parameterNames().stream().noneMatch("wsdl"::equalsIgnoreCase)) {
            throw HttpRefusal.wrongMethod("POST", "POST a SOAP request here, or GET " + wsdlAddress(request, service));
        }
        return HttpReply.text(200, "text/xml", service.wsdl().toXml(origin(request)));
    }

    private HttpReply call(RouteRequest request) throws HttpRefusal {
        SoapService service = find(request);
        requireSoap(request);
        Secret ownerToken = settings.ownerToken();
        boolean mayOnlyAppend = ownerToken != null && !request.bears(ownerToken);
        if (!endpoints.containsKey(service)) {
            // A change of plan replaces the services, and their endpoints must go with them.
            endpoints.keySet().retainAll(services.all());
        }
        return endpoints.computeIfAbsent(service, SoapEndpoint::new).serve(request, mayOnlyAppend);
    }

    private SoapService find(RouteRequest request) throws HttpRefusal {
        SoapService service = services.find(request.path());
        if (service == null) {
            throw new HttpRefusal(
                    404, "no service at " + quote(request.path()) + "; " + origin(request) + "/ lists them");
        }
        return service;
    }

    /** A form in a web page can send neither of the types that SOAP uses. */
    private static void requireSoap(RouteRequest request) throws HttpRefusal {
        String type = request.header("Content-Type").orElse("").split(";", 2)[0].strip();
        if (!type.equalsIgnoreCase("text/xml") && !type.equalsIgnoreCase("multipart/related")) {
            throw new HttpRefusal(415, "send SOAP 1.1, with Content-Type: text/xml or as MTOM");
        }
    }

    private String wsdlAddress(RouteRequest request, SoapService service) {
        return origin(request) + service.name().path() + "?wsdl";
    }

    /** The address under which the caller knows the services. The server has checked that the header is a host name. */
    private String origin(RouteRequest request) {
        return settings.scheme() + request.header("Host").orElseThrow();
    }
}
