/** The staging log: every sender's blocks, once each and in one durable order. The engine is a function of it. */
@NullMarked
package dev.freshet.adsa.log;

import org.jspecify.annotations.NullMarked;
