<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">
 <id>https://example.org/plot/</id>
 <title>Sample allotment</title>
 <subtitle>A made-up garden, which shows each part of format 1.</subtitle>
 <updated>2026-08-15T00:00:00+02:00</updated>
 <link rel="self" type="application/atom+xml" href="https://example.org/plot/atom.xml"/>
 <link rel="alternate" type="text/html" href="https://example.org/plot/"/>
 <author>
  <name>The sample site</name>
 </author>
 <entry>
  <id>https://example.org/plot/2026/08/harvest/</id>
  <title>The first harvest</title>
  <link rel="alternate" type="text/html" href="https://example.org/plot/2026/08/harvest/"/>
  <published>2026-08-15T00:00:00+02:00</published>
  <updated>2026-08-15T00:00:00+02:00</updated>
  <category term="harvest"/>
  <category term="seeds"/>
  <summary type="html">&lt;p&gt;The north bed gave more tomatoes than we could carry, so we weighed them in batches, wrote each weight on the shed door, and left the split ones for the blackbirds, who had been watching us since the morning.&lt;/p&gt;
</summary>
  <content type="html" xml:lang="en">&lt;p&gt;&lt;img src=&quot;https://example.org/plot/2026/08/harvest/basket.svg&quot; alt=&quot;A basket&quot; /&gt;&lt;/p&gt;
&lt;p&gt;The north bed gave more tomatoes than we could carry, so we weighed them in batches, wrote each weight on the shed door, and left the split ones for the blackbirds, who had been watching us since the morning.&lt;/p&gt;
&lt;p&gt;The south bed gave more tomatoes than we could carry, so we weighed them in batches, wrote each weight on the shed door, and left the split ones for the blackbirds, who had been watching us since the morning.&lt;/p&gt;
&lt;p&gt;The east bed gave more tomatoes than we could carry, so we weighed them in batches, wrote each weight on the shed door, and left the split ones for the blackbirds, who had been watching us since the morning.&lt;/p&gt;
&lt;p&gt;The west bed gave more tomatoes than we could carry, so we weighed them in batches, wrote each weight on the shed door, and left the split ones for the blackbirds, who had been watching us since the morning.&lt;/p&gt;
&lt;p&gt;The middle bed gave more tomatoes than we could carry, so we weighed them in batches, wrote each weight on the shed door, and left the split ones for the blackbirds, who had been watching us since the morning.&lt;/p&gt;
</content>
 </entry>
 <entry>
  <id>https://example.org/plot/2026/05/%E8%8B%97/</id>
  <title>苗を植える</title>
  <link rel="alternate" type="text/html" href="https://example.org/plot/2026/05/%E8%8B%97/"/>
  <published>2026-05-10T00:00:00+02:00</published>
  <updated>2026-05-10T00:00:00+02:00</updated>
  <category term="spring"/>
  <summary type="html">&lt;p&gt;トマトの苗を畑に植えました。&lt;/p&gt;
</summary>
  <content type="html" xml:lang="ja">&lt;p&gt;トマトの苗を畑に植えました。&lt;/p&gt;
</content>
 </entry>
 <entry>
  <id>https://example.org/plot/2026/03/sowing/</id>
  <title>Sowing under glass</title>
  <link rel="alternate" type="text/html" href="https://example.org/plot/2026/03/sowing/"/>
  <published>2026-03-01T09:05:00+01:00</published>
  <updated>2026-03-04T00:00:00+01:00</updated>
  <category term="seeds"/>
  <category term="Spring"/>
  <summary type="html">&lt;p&gt;We sowed tomatoes and basil in the greenhouse.&lt;/p&gt;
</summary>
  <content type="html" xml:lang="en">&lt;p&gt;We sowed tomatoes and basil in the greenhouse.&lt;/p&gt;
&lt;h2 id=&quot;watering&quot;&gt;Watering&lt;a class=&quot;anchor&quot; href=&quot;https://example.org/plot/2026/03/sowing/#watering&quot; aria-label=&quot;Link to: Watering&quot;&gt;&lt;/a&gt;&lt;/h2&gt;
&lt;p&gt;Water the trays from below, so that the seedlings stay dry.&lt;sup class=&quot;footnote-reference&quot;&gt;&lt;a href=&quot;https://example.org/plot/2026/03/sowing/#damp&quot;&gt;1&lt;/a&gt;&lt;/sup&gt;&lt;/p&gt;
&lt;pre tabindex=&quot;0&quot;&gt;&lt;code class=&quot;language-sh&quot;&gt;&lt;span class=&quot;hl-function&quot;&gt;water&lt;/span&gt; --bed 007
&lt;/code&gt;&lt;/pre&gt;
&lt;div class=&quot;footnote-definition&quot; id=&quot;damp&quot;&gt;&lt;sup class=&quot;footnote-definition-label&quot;&gt;1&lt;/sup&gt;
&lt;p&gt;Wet leaves rot.&lt;/p&gt;
&lt;/div&gt;
</content>
 </entry>
</feed>