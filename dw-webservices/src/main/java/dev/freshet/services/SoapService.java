package dev.freshet.services;

import static dev.freshet.records.Messages.quote;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.services.soap.PayloadWriter;
import dev.freshet.services.soap.ServiceName;
import java.io.IOException;
import java.util.List;
import javax.xml.stream.XMLStreamException;

/** The operations of one web service, and its description. */
interface SoapService {
    /** A request that has been read in full, and may now be carried out. */
    interface Call extends AutoCloseable {
        PayloadWriter run();

        /** Frees what the reply was read from, once it is sent. */
        @Override
        default void close() {}
    }

    ServiceName name();

    WsdlDocument wsdl();

    /** Reads a request's elements, and does nothing yet. */
    Call read(PayloadReader request) throws XMLStreamException, IOException;

    static FreshetException unknown(PayloadReader request, List<String> known) {
        return PayloadReader.mistake(
                "no operation " + quote(request.root()) + Messages.suggestion(request.root(), known));
    }
}
