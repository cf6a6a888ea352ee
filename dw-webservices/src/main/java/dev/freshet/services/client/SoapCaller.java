package dev.freshet.services.client;

import com.ctc.wstx.exc.WstxLazyException;
import com.sun.xml.ws.api.WSService;
import com.sun.xml.ws.api.message.Message;
import com.sun.xml.ws.client.ClientTransportException;
import com.sun.xml.ws.developer.JAXWSProperties;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Heap;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.services.soap.MetroSetup;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.services.soap.PayloadWriter;
import dev.freshet.services.soap.ServiceName;
import dev.freshet.services.soap.SoapFaults;
import dev.freshet.warehouse.WarehouseException;
import jakarta.xml.ws.Dispatch;
import jakarta.xml.ws.Service;
import jakarta.xml.ws.WebServiceException;
import jakarta.xml.ws.handler.MessageContext;
import jakarta.xml.ws.soap.SOAPBinding;
import java.io.IOException;
import java.net.HttpRetryException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import org.jvnet.mimepull.MIMEParsingException;

/** Makes SOAP calls through Metro and HTTP, and says of each failure whether it is worth trying again. */
final class SoapCaller {
    /** How a call is sent over a network, and how long its reply may take there. */
    enum Mode {
        /** A small part. */
        STAGE(Duration.ofMinutes(1), false),
        /** A large part goes in chunks, which saves copying it. That costs a millisecond, in which the JDK probes the connection. */
        STAGE_LARGE(Duration.ofMinutes(1), true),
        /** A call that takes longer is taken for lost, and repeated. The repeat waits for it in the database. */
        TRANSACTION(Duration.ofMinutes(10), false),
        /** A query has no time limit, because a person is waiting for it and can give up. */
        QUERY(Duration.ZERO, false);

        final int timeoutMillis;
        final boolean chunked;

        Mode(Duration timeout, boolean chunked) {
            this.timeoutMillis = (int) timeout.toMillis();
            this.chunked = chunked;
        }
    }

    interface ReplyReader<T> {
        T read(PayloadReader reply) throws XMLStreamException, IOException;
    }

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final int CHUNK_BYTES = 64 << 10;

    private record Route(ServiceName service, Mode mode) {}

    private final String origin;
    private final @Nullable SSLSocketFactory sockets;
    private final @Nullable Secret token;
    private final @Nullable Path ownerTokenFile;
    /** A dispatch serves one call at a time, so a route has as many as it once had calls in flight. */
    private final Map<Route, Deque<Dispatch<Message>>> idleDispatches = new ConcurrentHashMap<>();

    SoapCaller(URI address, @Nullable SSLContext tls, @Nullable Secret token, @Nullable Path ownerTokenFile) {
        String scheme = address.getScheme();
        if (!("http".equals(scheme) || "https".equals(scheme))
                || address.getHost() == null
                || address.getUserInfo() != null) {
            throw new FreshetException(
                    Fault.USAGE, "write the address of the table services as http://HOST:PORT or https://HOST:PORT");
        }
        this.origin = scheme + "://" + address.getRawAuthority()
                + address.getRawPath().replaceFirst("/$", "");
        this.sockets = tls == null ? null : tls.getSocketFactory();
        this.token = requireSendable(token);
        this.ownerTokenFile = token == null
                        && ownerTokenFile != null
                        && Addresses.isLoopback(new InetSocketAddress(address.getHost(), 0))
                ? ownerTokenFile
                : null;
    }

    /** The JDK refuses any other header in words that show it. */
    private static @Nullable Secret requireSendable(@Nullable Secret token) {
        if (token != null && !token.reveal().matches("(?! )[ -~]+(?<! )")) {
            throw new FreshetException(
                    Fault.USAGE, "the table services' token must be printable ASCII, with no space at either end");
        }
        return token;
    }

    /** Takes a request to its service and brings the reply back, from any thread. */
    <T> T call(ServiceName service, PayloadWriter request, Mode mode, ReplyReader<T> reader) {
        Message reply = send(new Route(service, mode), request);
        try {
            if (reply.isFault()) {
                throw SoapFaults.toException(reply);
            }
            PayloadReader payload = new PayloadReader(service, reply);
            T answer = reader.read(payload);
            payload.finish();
            return answer;
        } catch (XMLStreamException | IOException | WebServiceException | WstxLazyException | MIMEParsingException e) {
            throw unreachable(e);
        }
    }

    private Message send(Route route, PayloadWriter request) {
        Deque<Dispatch<Message>> idle = idleDispatches.computeIfAbsent(route, unused -> new ConcurrentLinkedDeque<>());
        Dispatch<Message> dispatch =
                Objects.requireNonNullElseGet(idle.pollFirst(), () -> newDispatch(route.service(), route.mode()));
        dispatch.getRequestContext().put(MessageContext.HTTP_REQUEST_HEADERS, authorization());
        try {
            Message reply = dispatch.invoke(request.toMessage());
            if (reply == null) {
                throw new WebServiceException("the reply is empty");
            }
            return reply;
        } catch (WebServiceException e) {
            throw explain(e, route.service());
        } finally {
            idle.addFirst(dispatch);
        }
    }

    private Dispatch<Message> newDispatch(ServiceName name, Mode mode) {
        WSService.InitParams parameters = new WSService.InitParams();
        parameters.setContainer(MetroSetup.CONTAINER);

        Service service = WSService.create(null, name.service(), parameters);
        service.addPort(name.port(), SOAPBinding.SOAP11HTTP_BINDING, origin + name.path());
        Dispatch<Message> dispatch =
                service.createDispatch(name.port(), Message.class, Service.Mode.MESSAGE, MetroSetup.features());
        Map<String, Object> context = dispatch.getRequestContext();
        context.put(JAXWSProperties.CONNECT_TIMEOUT, (int) CONNECT_TIMEOUT.toMillis());
        context.put(JAXWSProperties.REQUEST_TIMEOUT, mode.timeoutMillis);
        if (mode.chunked) {
            context.put(JAXWSProperties.HTTP_CLIENT_STREAMING_CHUNK_SIZE, CHUNK_BYTES);
        }
        if (sockets != null) {
            context.put(JAXWSProperties.SSL_SOCKET_FACTORY, sockets);
        }
        return dispatch;
    }

    private Map<String, List<String>> authorization() {
        Secret shown = ownerTokenFile == null ? token : readOwnerToken(ownerTokenFile);
        return shown == null ? Map.of() : Map.of("Authorization", List.of("Bearer " + shown.reveal()));
    }

    /** It is read for each call, because the services may start later than their client, or start again. */
    private static @Nullable Secret readOwnerToken(Path file) {
        try {
            return new Secret(Files.readString(file));
        } catch (IOException absentOrNotOurs) {
            return null;
        }
    }

    private WarehouseException explain(WebServiceException failure, ServiceName service) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return fatal("show a certificate that is not trusted: " + SoapFaults.rootReason(cause));
            }
        }
        return switch (httpStatus(failure)) {
            case 401 -> fatal("do not accept this token; give both ends the same one");
            case 403 -> fatal("do not answer under this host name; use the address that they print at their start");
            case 404 ->
                fatal("have nothing at " + service.path() + "; check the address, and that both ends run one pipeline");
            case 413 -> fatal("refuse a request as too large");
            default -> unreachable(failure);
        };
    }

    /** Zero if there was no reply. Metro gives the status only as an argument of its message. */
    private static int httpStatus(WebServiceException failure) {
        if (failure.getCause() instanceof HttpRetryException chunksWereRefused) {
            return chunksWereRefused.responseCode();
        }
        return failure instanceof ClientTransportException transport
                        && transport.getKey().equals("http.status.code")
                ? Integer.parseInt(transport.getArguments()[0].toString())
                : 0;
    }

    private WarehouseException fatal(String what) {
        return new WarehouseException(WarehouseException.Kind.FATAL, "the table services at " + origin + " " + what);
    }

    private WarehouseException unreachable(Exception cause) {
        Heap.escalateIfRanOut(cause);
        return new WarehouseException(
                WarehouseException.Kind.OUTAGE,
                "no answer from the table services at " + origin + ": " + SoapFaults.rootReason(cause),
                cause);
    }
}
