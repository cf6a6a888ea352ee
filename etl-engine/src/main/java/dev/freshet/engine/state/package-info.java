/** What operators remember between log positions, behind an interface that hides where it lives. */
@NullMarked
package dev.freshet.engine.state;

import org.jspecify.annotations.NullMarked;
