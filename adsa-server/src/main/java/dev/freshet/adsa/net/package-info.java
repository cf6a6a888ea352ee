/** What the staging area's ports have in common. */
@NullMarked
package dev.freshet.adsa.net;

import org.jspecify.annotations.NullMarked;
