import { z } from 'zod';

const completion = z.looseObject({
  choices: z.array(
    z.looseObject({ message: z.looseObject({ tool_calls: z.array(z.looseObject({})).nullish() }) }),
  ),
});

/** Some servers and proxies answer a request for a stream with one JSON body. It becomes a stream of one chunk. */
export async function asEventStream(response: Response) {
  if (!response.ok || !response.headers.get('content-type')?.includes('application/json')) return response;
  const body: unknown = await response.json();
  const whole = completion.safeParse(body).data;
  const choices = whole?.choices.map(({ message, ...choice }) => ({
    ...choice,
    finish_reason: choice.finish_reason ?? 'stop',
    delta: { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ index, ...call })) },
  }));
  return new Response(`data: ${JSON.stringify(whole ? { ...whole, choices } : body)}\n\n`);
}
