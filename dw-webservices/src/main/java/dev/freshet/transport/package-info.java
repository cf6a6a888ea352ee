/** What the staging area's ports have in common. */
@NullMarked
package dev.freshet.transport;

import org.jspecify.annotations.NullMarked;
