/**
 * Sends files to a staging area, each row once however often it is asked to. Start at {@link
 * dev.freshet.connectors.file.FileSender}.
 */
@NullMarked
package dev.freshet.connectors.file;

import org.jspecify.annotations.NullMarked;
