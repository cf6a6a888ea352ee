package dev.freshet.services;

import com.sun.xml.ws.api.BindingID;
import com.sun.xml.ws.api.message.Message;
import com.sun.xml.ws.api.message.Packet;
import com.sun.xml.ws.api.pipe.Codec;
import com.sun.xml.ws.api.server.InstanceResolver;
import com.sun.xml.ws.api.server.WSEndpoint;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.services.soap.MetroSetup;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.services.soap.ServiceName;
import dev.freshet.services.soap.SoapFaults;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.RouteRequest;
import dev.freshet.warehouse.UnexpectedErrorLog;
import dev.freshet.warehouse.WarehouseException;
import jakarta.xml.ws.Provider;
import jakarta.xml.ws.Service;
import jakarta.xml.ws.ServiceMode;
import jakarta.xml.ws.WebServiceProvider;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.xml.stream.XMLStreamException;

/**
 * One Metro endpoint. It is fed from here rather than by Metro's HTTP adapter, which answers a message that it cannot
 * parse with an empty reply and a stack trace in the log.
 */
final class SoapEndpoint {
    /** Under this name a packet holds the call that is to be closed once its reply is sent. */
    private static final String CALL = SoapService.Call.class.getName();

    private static final String MAY_ONLY_APPEND = SoapEndpoint.class.getName() + ".mayOnlyAppend";

    /** Metro's state for one request at a time. */
    private record Pipeline(Codec codec, WSEndpoint.PipeHead head) {}

    private final ServiceName name;
    private final WSEndpoint<Implementor> endpoint;
    private final Queue<Pipeline> idlePipelines = new ConcurrentLinkedQueue<>();

    SoapEndpoint(SoapService operations) {
        this.name = operations.name();
        this.endpoint = WSEndpoint.create(
                Implementor.class,
                /* processHandlerAnnotation= */ false,
                InstanceResolver.createSingleton(new Implementor(operations)).createInvoker(),
                name.service(),
                name.port(),
                MetroSetup.CONTAINER,
                BindingID.SOAP11_HTTP.createBinding(MetroSetup.features()),
                /* primaryWsdl= */ null,
                /* metadata= */ null,
                /* resolver= */ null,
                /* isTransportSynchronous= */ true);
    }

    HttpReply serve(RouteRequest http, boolean mayOnlyAppend) {
        Pipeline pipeline = Objects.requireNonNullElseGet(
                idlePipelines.poll(), () -> new Pipeline(endpoint.createCodec(), endpoint.createPipeHead()));
        Packet request = new Packet();
        request.acceptableMimeTypes = http.header("Accept").orElse(null);
        request.setState(Packet.State.ServerRequest);
        request.invocationProperties.put(MAY_ONLY_APPEND, mayOnlyAppend);
        try {
            Packet reply =
                    process(pipeline, request, http.header("Content-Type").orElseThrow(), http.openBody());
            String contentType = pipeline.codec().getStaticContentType(reply).getContentType();
            return HttpReply.streamed(reply.getMessage().isFault() ? 500 : 200, contentType, out -> {
                try {
                    pipeline.codec().encode(reply, out);
                    idlePipelines.add(pipeline);
                } finally {
                    closeCall(request);
                }
            });
        } catch (RuntimeException | Error e) {
            closeCall(request);
            throw e;
        }
    }

    private static void closeCall(Packet request) {
        if (request.invocationProperties.get(CALL) instanceof SoapService.Call call) {
            call.close();
        }
    }

    private Packet process(Pipeline pipeline, Packet request, String contentType, InputStream body) {
        try {
            pipeline.codec().decode(body, contentType, request);
            // Metro reads the envelope at first use, and would blame a broken one on the server.
            request.getMessage().getHeaders();
        } catch (IOException | RuntimeException e) {
            Packet reply = new Packet(SoapFaults.toMessage(name, malformed(e)));
            reply.setState(Packet.State.ServerResponse);
            reply.checkMtomAcceptable();
            return reply;
        }
        return pipeline.head().process(request, null, null);
    }

    private static FreshetException malformed(Exception cause) {
        return PayloadReader.mistake("the request is not well-formed SOAP 1.1: " + SoapFaults.rootReason(cause));
    }

    /** Public only because Metro calls it by reflection. */
    @WebServiceProvider
    @ServiceMode(Service.Mode.MESSAGE)
    public static final class Implementor implements Provider<Packet> {
        private final SoapService operations;
        private final UnexpectedErrorLog errors = new UnexpectedErrorLog();

        Implementor(SoapService operations) {
            this.operations = operations;
        }

        @Override
        public Packet invoke(Packet request) {
            return request.createServerResponse(answer(request), null, null, request.getBinding());
        }

        private Message answer(Packet request) {
            try {
                SoapService.Call call = read(request);
                request.invocationProperties.put(CALL, call);
                return call.run().toMessage();
            } catch (FreshetException e) {
                return SoapFaults.toMessage(operations.name(), e);
            } catch (RuntimeException | OutOfMemoryError e) {
                return SoapFaults.toMessage(
                        operations.name(), errors.report(operations.name().path(), e));
            }
        }

        private SoapService.Call read(Packet packet) {
            try {
                PayloadReader request = new PayloadReader(operations.name(), packet.getMessage());
                if (!request.root().equals(TableService.APPEND)
                        && !Boolean.FALSE.equals(packet.invocationProperties.get(MAY_ONLY_APPEND))) {
                    throw new WarehouseException(
                            WarehouseException.Kind.FATAL,
                            Messages.quote(request.root())
                                    + " is not open to other processes without the token of the services' data folder;"
                                    + " use the same --data-dir as they do, or give both ends a security.token");
                }
                SoapService.Call call = operations.read(request);
                request.finish();
                return call;
            } catch (FreshetException e) {
                throw e;
            } catch (XMLStreamException | IOException | RuntimeException e) {
                throw malformed(e);
            }
        }
    }
}
