package dev.freshet.services.soap;

import static dev.freshet.records.Messages.quote;

import com.sun.xml.ws.api.message.Message;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;
import org.jvnet.staxex.Base64Data;
import org.jvnet.staxex.StreamingDataHandler;
import org.jvnet.staxex.XMLStreamReaderEx;

/**
 * Reads the body of one SOAP message, element by element. Between calls it stands on the next start or end tag. Only
 * the root's namespace is checked, so hand-written requests may leave the rest unqualified.
 */
public final class PayloadReader {
    public static final int MAX_REQUEST_BYTES = 16 << 20;

    private final XMLStreamReader in;
    private final String root;

    public PayloadReader(ServiceName service, Message message) throws XMLStreamException {
        this.in = payloadOf(message);
        this.root = in.getLocalName();
        if (!service.namespace().equals(in.getNamespaceURI())) {
            throw mistake(quote(root) + " must be in the namespace " + service.namespace() + ", not "
                    + quote(in.getName().getNamespaceURI()));
        }
        in.nextTag();
    }

    public static FreshetException mistake(String message) {
        return new FreshetException(Fault.INPUT, message);
    }

    /** The name of the operation, or of its response. */
    public String root() {
        return root;
    }

    /** The name of the next element, or null at the end of the present one. */
    public @Nullable String next() {
        return in.isStartElement() ? in.getLocalName() : null;
    }

    public boolean isAt(String name) {
        return name.equals(next());
    }

    /** Whether the next element says {@code xsi:nil="true"}. */
    public boolean isNil() {
        String nil = in.getAttributeValue(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "nil");
        return nil != null && isTrue(nil);
    }

    public void enter(String name) throws XMLStreamException {
        require(name);
        in.nextTag();
    }

    public void leave() throws XMLStreamException {
        requireNoMore();
        in.nextTag();
    }

    public String text(String name) throws XMLStreamException {
        require(name);
        in.next();
        return restOfText(name);
    }

    public long number(String name) throws XMLStreamException {
        return number(name, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    public int integer(String name, int least) throws XMLStreamException {
        return (int) number(name, least, Integer.MAX_VALUE);
    }

    public boolean flag(String name) throws XMLStreamException {
        return isTrue(text(name));
    }

    /** An MTOM attachment, which is read as it arrives, or Base64 text. */
    public InputStream binary(String name) throws XMLStreamException, IOException {
        require(name);
        while (in.next() == XMLStreamConstants.CHARACTERS && attachment() == null && in.isWhiteSpace()) {
            // Passes over the indentation before a reference to an attachment.
        }
        Base64Data attachment = attachment();
        if (attachment == null) {
            return new ByteArrayInputStream(decodeBase64(name, restOfText(name)));
        }
        InputStream content = attachment.getDataHandler() instanceof StreamingDataHandler streaming
                ? streaming.readOnce()
                : attachment.getInputStream();
        in.next();
        restOfText(name);
        return content;
    }

    /** Reads to the end of the envelope, so that nothing is done for a message that is cut short or says more. */
    public void finish() throws XMLStreamException {
        leave();
        requireNoMore();
        while (in.hasNext()) {
            in.next();
        }
    }

    private static XMLStreamReader payloadOf(Message message) throws XMLStreamException {
        if (!message.hasPayload()) {
            throw mistake("the SOAP body is empty");
        }
        return message.readPayload();
    }

    private @Nullable Base64Data attachment() throws XMLStreamException {
        // Metro reports an attachment as text only through getEventType, not through isCharacters.
        return in.getEventType() == XMLStreamConstants.CHARACTERS
                        && in instanceof XMLStreamReaderEx mtom
                        && mtom.getPCDATA() instanceof Base64Data data
                ? data
                : null;
    }

    private String restOfText(String name) throws XMLStreamException {
        StringBuilder text = new StringBuilder();
        for (int event = in.getEventType(); event != XMLStreamConstants.END_ELEMENT; event = in.next()) {
            switch (event) {
                case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA, XMLStreamConstants.SPACE ->
                    text.append(in.getText());
                case XMLStreamConstants.COMMENT, XMLStreamConstants.PROCESSING_INSTRUCTION -> {}
                default -> throw mistake(quote(name) + " may hold only text");
            }
            // Many references to one attachment would otherwise let a small request fill the heap.
            if (text.length() > MAX_REQUEST_BYTES) {
                throw mistake(quote(name) + " is longer than a request may be");
            }
        }
        in.nextTag();
        return text.toString();
    }

    private long number(String name, long least, long most) throws XMLStreamException {
        String text = text(name).strip();
        try {
            long value = Long.parseLong(text);
            if (value < least || value > most) {
                throw mistake(quote(name) + " must be from " + least + " to " + most + ", not " + value);
            }
            return value;
        } catch (NumberFormatException e) {
            throw mistake(quote(name) + " must be a whole number, not " + quote(text));
        }
    }

    private void require(String name) {
        String found = next();
        if (!name.equals(found)) {
            throw mistake(quote(root) + " needs " + quote(name) + (found == null ? "" : " before " + quote(found)));
        }
    }

    private void requireNoMore() {
        String found = next();
        if (found != null) {
            throw mistake(quote(found) + " has no place here; see the WSDL for " + quote(root));
        }
    }

    private static boolean isTrue(String text) {
        return text.strip().equals("true") || text.strip().equals("1");
    }

    private static byte[] decodeBase64(String name, String text) {
        try {
            return Base64.getMimeDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw mistake(quote(name) + " is neither an attachment nor Base64");
        }
    }
}
