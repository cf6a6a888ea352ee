/** Values of the type {@code json}: the one form in which they are stored, and how to find their parts. */
@NullMarked
package dev.freshet.records.json;

import org.jspecify.annotations.NullMarked;
