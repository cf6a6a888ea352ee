/** How blocks are kept and shipped. It serves Freshet's own connectors, and may change in any release. */
@NullMarked
package dev.freshet.regulator.internal;

import org.jspecify.annotations.NullMarked;
