/** Column types, schemas, and the limits that a value must keep to. */
@NullMarked
package dev.freshet.records.type;

import org.jspecify.annotations.NullMarked;
