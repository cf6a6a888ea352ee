/**
 * The messages that the services and their client exchange.
 *
 * <p>Metro runs both ends, through its provider and dispatch interfaces, as {@code MetroSetup} configures it. {@code
 * PayloadWriter} and {@code PayloadReader} handle messages as XML streams, because a table's columns are known only at
 * run time and there are no classes to bind them to. {@code ResultCodec} and {@code SpecCodec} encode binary
 * attachments, {@code SoapFaults} carries failures, and {@code ServiceName} and {@code XmlNames} spell names.
 */
@NullMarked
package dev.freshet.services.soap;

import org.jspecify.annotations.NullMarked;
