<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">
 <id>https://example.org/hall/</id>
 <title>Harbour Hall</title>
 <subtitle>A made-up community hall, with its classes.</subtitle>
 <updated>2026-04-11T10:00:00+01:00</updated>
 <link rel="self" type="application/atom+xml" href="https://example.org/hall/atom.xml"/>
 <link rel="alternate" type="text/html" href="https://example.org/hall/"/>
 <author>
  <name>Harbour Hall</name>
 </author>
 <entry>
  <id>https://example.org/hall/news/open-day/</id>
  <title>Open day</title>
  <link rel="alternate" type="text/html" href="https://example.org/hall/news/open-day/"/>
  <published>2026-04-11T10:00:00+01:00</published>
  <updated>2026-04-11T10:00:00+01:00</updated>
  <category term="events"/>
  <category term="building"/>
  <summary type="html">&lt;p&gt;Try every class for nothing. &lt;img src=&quot;https://example.org/hall/news/open-day/plan.svg&quot; alt=&quot;The plan&quot; /&gt;&lt;/p&gt;
</summary>
  <content type="html" xml:lang="en">&lt;p&gt;Try every class for nothing. &lt;img src=&quot;https://example.org/hall/news/open-day/plan.svg&quot; alt=&quot;The plan&quot; /&gt;&lt;/p&gt;
</content>
 </entry>
 <entry>
  <id>https://example.org/hall/news/roof/</id>
  <title>The roof is mended</title>
  <link rel="alternate" type="text/html" href="https://example.org/hall/news/roof/"/>
  <published>2026-02-03T00:00:00+00:00</published>
  <updated>2026-02-03T00:00:00+00:00</updated>
  <category term="building"/>
  <summary type="html">&lt;p&gt;The slates are back, and the rain stays outside.&lt;/p&gt;
</summary>
  <content type="html" xml:lang="en">&lt;p&gt;The slates are back, and the rain stays outside.&lt;sup class=&quot;footnote-reference&quot;&gt;&lt;a href=&quot;https://example.org/hall/news/roof/#1&quot; id=&quot;fnref:1:1&quot;&gt;1&lt;/a&gt;&lt;/sup&gt;&lt;/p&gt;
&lt;h2 id=&quot;costs&quot;&gt;Costs&lt;a class=&quot;anchor&quot; href=&quot;https://example.org/hall/news/roof/#costs&quot; aria-label=&quot;Link to: Costs&quot;&gt;&lt;/a&gt;&lt;/h2&gt;
&lt;p&gt;The area was &lt;span class=&quot;math&quot;&gt;&lt;math display=&quot;inline&quot;&gt;&lt;semantics&gt;&lt;mrow&gt;&lt;msup&gt;&lt;mi&gt;a&lt;/mi&gt;&lt;mn&gt;2&lt;/mn&gt;&lt;/msup&gt;&lt;/mrow&gt;&lt;annotation encoding=&quot;application/x-tex&quot;&gt;a^2&lt;/annotation&gt;&lt;/semantics&gt;&lt;/math&gt;&lt;/span&gt; metres, paid for by the autumn raffle.&lt;/p&gt;
&lt;div class=&quot;footnote-definition&quot; id=&quot;1&quot;&gt;&lt;sup class=&quot;footnote-definition-label&quot;&gt;1&lt;/sup&gt;
&lt;p&gt;Mostly. &lt;a href=&quot;https://example.org/hall/news/roof/#fnref:1:1&quot; class=&quot;footnote-back&quot; role=&quot;doc-backlink&quot; aria-label=&quot;Back to the text&quot;&gt;↩︎&lt;/a&gt;&lt;/p&gt;
&lt;/div&gt;
</content>
 </entry>
</feed>