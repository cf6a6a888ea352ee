package dev.freshet.services.soap;

import com.sun.xml.ws.api.BindingID;
import com.sun.xml.ws.api.pipe.ClientTubeAssemblerContext;
import com.sun.xml.ws.api.pipe.ServerTubeAssemblerContext;
import com.sun.xml.ws.api.pipe.Tube;
import com.sun.xml.ws.api.pipe.TubelineAssembler;
import com.sun.xml.ws.api.pipe.TubelineAssemblerFactory;
import com.sun.xml.ws.api.server.Container;
import com.sun.xml.ws.developer.StreamingAttachmentFeature;
import com.sun.xml.ws.transport.http.client.HttpTransportPipe;
import jakarta.xml.ws.WebServiceFeature;
import jakarta.xml.ws.soap.MTOMFeature;
import org.jspecify.annotations.Nullable;

/** How both ends set Metro up. */
public final class MetroSetup {
    /** Gives Metro its processing steps directly. Left alone, it starts JAXB to read their list from a file. */
    public static final Container CONTAINER = new Container() {
        @Override
        public <T> @Nullable T getSPI(Class<T> type) {
            return type == TubelineAssemblerFactory.class ? type.cast(new PlainTubes()) : super.getSPI(type);
        }
    };

    /** Metro's own temporary files would land outside the scratch folder, and outlive a killed process. */
    private static final long NEVER_SPILL = -1;

    /** The services use no handlers, addressing or security headers, so a message needs only the check of mustUnderstand. */
    private static final class PlainTubes extends TubelineAssemblerFactory implements TubelineAssembler {
        @Override
        public TubelineAssembler doCreate(BindingID binding) {
            return this;
        }

        /** The transport that the public API offers searches every jar for a better one, again at each call. */
        @Override
        public Tube createClient(ClientTubeAssemblerContext context) {
            return context.createClientMUTube(new HttpTransportPipe(context.getCodec(), context.getBinding()));
        }

        @Override
        public Tube createServer(ServerTubeAssemblerContext context) {
            return context.createServerMUTube(context.getTerminalTube());
        }
    }

    static {
        // Otherwise each endpoint looks for JMX monitoring, and says on standard error that there is none.
        System.getProperties().putIfAbsent("com.sun.xml.ws.monitoring.endpoint", "false");
    }

    private MetroSetup() {}

    public static WebServiceFeature[] features() {
        return new WebServiceFeature[] {new MTOMFeature(), new StreamingAttachmentFeature(null, false, NEVER_SPILL)};
    }
}
