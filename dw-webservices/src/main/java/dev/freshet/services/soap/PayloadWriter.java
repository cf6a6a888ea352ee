package dev.freshet.services.soap;

import com.sun.xml.stream.buffer.MutableXMLStreamBuffer;
import com.sun.xml.ws.api.SOAPVersion;
import com.sun.xml.ws.api.message.Message;
import com.sun.xml.ws.api.message.Messages;
import jakarta.activation.DataHandler;
import jakarta.activation.DataSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Supplier;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jvnet.staxex.XMLStreamWriterEx;

/** Builds the body of one SOAP message. Binary values are held by reference until Metro sends them. */
public final class PayloadWriter {
    private interface Step {
        void write() throws XMLStreamException;
    }

    private record Binary(Supplier<InputStream> content) implements DataSource {
        @Override
        public InputStream getInputStream() {
            return content.get();
        }

        @Override
        public OutputStream getOutputStream() throws IOException {
            throw new IOException("an attachment is only read");
        }

        @Override
        public String getContentType() {
            return "application/octet-stream";
        }

        @Override
        public String getName() {
            return "attachment";
        }
    }

    private final MutableXMLStreamBuffer buffer = new MutableXMLStreamBuffer();
    private final XMLStreamWriterEx out = (XMLStreamWriterEx) buffer.createFromXMLStreamWriter();
    private final String namespace;
    private int depth;

    /** Starts a message whose elements are all in the service's namespace. */
    public PayloadWriter(ServiceName service, String root) {
        this(service.namespace());
        open("", root, namespace);
    }

    private PayloadWriter(String namespace) {
        this.namespace = namespace;
    }

    /** A SOAP 1.1 fault, whose detail is one {@code problem} element. */
    static Message fault(ServiceName service, String code, String reason, String problem) {
        return new PayloadWriter("")
                .open("soap", "Fault", SOAPVersion.SOAP_11.nsUri)
                .text("faultcode", "soap:" + code)
                .text("faultstring", reason)
                .start("detail")
                .open("", "problem", service.namespace())
                .characters(problem)
                .toMessage();
    }

    public PayloadWriter start(String name) {
        depth++;
        return write(() -> out.writeStartElement("", name, namespace));
    }

    public PayloadWriter end() {
        depth--;
        return write(out::writeEndElement);
    }

    public PayloadWriter text(String name, String value) {
        return start(name).characters(value).end();
    }

    public PayloadWriter number(String name, long value) {
        return text(name, Long.toString(value));
    }

    public PayloadWriter flag(String name, boolean value) {
        return text(name, Boolean.toString(value));
    }

    /** An MTOM attachment, or Base64 text for a peer that does not take those. */
    public PayloadWriter binary(String name, Supplier<InputStream> content) {
        return start(name)
                .write(() -> out.writeBinary(new DataHandler(new Binary(content))))
                .end();
    }

    public Message toMessage() {
        return Messages.createUsingPayload(finish(), SOAPVersion.SOAP_11);
    }

    private XMLStreamReader finish() {
        while (depth > 0) {
            end();
        }
        try {
            out.writeEndDocument();
            return buffer.readAsXMLStreamReader();
        } catch (XMLStreamException e) {
            throw new IllegalStateException("a buffer in memory has failed", e);
        }
    }

    private PayloadWriter open(String prefix, String name, String newNamespace) {
        depth++;
        return write(() -> {
            out.writeStartElement(prefix, name, newNamespace);
            out.writeNamespace(prefix, newNamespace);
        });
    }

    private PayloadWriter characters(String text) {
        return write(() -> out.writeCharacters(text));
    }

    private PayloadWriter write(Step step) {
        try {
            step.write();
            return this;
        } catch (XMLStreamException e) {
            throw new IllegalStateException("a buffer in memory has failed", e);
        }
    }
}
