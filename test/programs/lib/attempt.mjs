/** Prints what each call gives or throws. Messages are left out, because their words change between Node's versions. */
export async function attempt(...calls) {
  for (const call of calls)
    try {
      console.log(await call());
    } catch (error) {
      console.log('threw', error.name, error.code);
    }
}
