/**
 * The built-in steps. {@code BuiltInSteps} hands each operation of the logical plan to a class named {@code ...Step},
 * which checks it against its inputs and declares a blueprint. An operator that is more than a few lines has a class of
 * its own. The packages below group the steps by the state that they keep.
 */
@NullMarked
package dev.freshet.engine.operators;

import org.jspecify.annotations.NullMarked;
