/** Where senders connect: it lets them in, meters their bytes, and checks their blocks for the log. */
@NullMarked
package dev.freshet.adsa.ingest;

import org.jspecify.annotations.NullMarked;
